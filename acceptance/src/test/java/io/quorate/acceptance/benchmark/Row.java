package io.quorate.acceptance.benchmark;

/** One experiment, which records one or more figures. It is chosen by its name or its group's. */
record Row(String group, String name, Action action) {
    /** A step that needs the scene's cluster. */
    interface Action {
        void run(Stage stage) throws Exception;
    }
}
