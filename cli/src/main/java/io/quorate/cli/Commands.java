package io.quorate.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every top-level command, in the order of the help. Classes are named, so that only the one being run is loaded. */
public final class Commands {
    /** Runs when no command is named. */
    static final String DEFAULT = "shell";

    private static final List<Entry> ALL = List.of(
            // Trying it out and setting up
            new Entry("demo", "local.DemoCommand"),
            new Entry("local", "local.LocalCommand"),
            new Entry("init", "setup.InitCommand"),
            new Entry("config", "setup.ConfigCommand"),
            new Entry("server", "setup.ServerCommand"),
            new Entry("context", "ops.ContextCommand"),

            // Running a cluster
            new Entry("status", "ops.StatusCommand"),
            new Entry("can-stop", "ops.CanStopCommand"),
            new Entry("restart", "ops.RestartCommand"),
            new Entry("upgrade", "ops.UpgradeCommand"),
            new Entry("migrate", "ops.MigrateCommand"),
            new Entry("leader", "member.LeaderCommand"),
            new Entry("member", "member.MemberCommand"),
            new Entry("observer", "member.ObserverCommand"),
            new Entry("kube", "kube.KubeCommand"),
            new Entry("cert", "cert.CertCommand"),
            new Entry("limit", "limit.LimitCommand"),

            // Finding causes
            new Entry("doctor", "doctor.DoctorCommand"),
            new Entry("timeline", "doctor.TimelineCommand"),
            new Entry("top", "doctor.top.TopCommand"),
            new Entry("probe", "doctor.ProbeCommand"),
            new Entry("diag", "doctor.diag.DiagCommand"),
            new Entry("log", "ops.LogCommand"),
            new Entry("bundle", "doctor.BundleCommand"),

            // Clients and their load
            new Entry("session", "traffic.SessionCommand"),
            new Entry("hot", "traffic.HotCommand"),
            new Entry("trace", "traffic.TraceCommand"),

            // Data files and backups
            new Entry("inspect", "inspect.InspectCommand"),
            new Entry("consistency", "backup.ConsistencyCommand"),
            new Entry("backup", "backup.BackupCommand"),
            new Entry("restore", "backup.RestoreCommand"),
            new Entry("recover", "backup.RecoverCommand"),
            new Entry("undelete", "undelete.UndeleteCommand"),

            // Znodes
            new Entry("ls", "znode.read.LsCommand"),
            new Entry("get", "znode.read.GetCommand"),
            new Entry("set", "znode.write.SetCommand"),
            new Entry("create", "znode.write.CreateCommand"),
            new Entry("delete", "znode.write.DeleteCommand"),
            new Entry("stat", "znode.read.StatCommand"),
            new Entry("tree", "znode.read.TreeCommand"),
            new Entry("find", "znode.read.FindCommand"),
            new Entry("grep", "znode.read.GrepCommand"),
            new Entry("du", "znode.read.DuCommand"),
            new Entry("cp", "znode.copy.CpCommand"),
            new Entry("watch", "znode.read.WatchCommand"),
            new Entry("acl", "znode.write.AclCommand"),
            new Entry("quota", "znode.write.QuotaCommand"),
            new Entry("export", "znode.copy.ExportCommand"),
            new Entry("import", "znode.copy.ImportCommand"),
            new Entry("sync", "znode.read.SyncCommand"),

            // The shell, playbooks and tools
            new Entry("shell", "shell.ShellCommand"),
            new Entry("playbook", "playbook.PlaybookCommand"),
            new Entry("completion", "completion.CompletionCommand"),
            new Entry("bench", "bench.BenchCommand"),
            new Entry("help", "HelpCommand"));

    private Commands() {}

    /** A command's name, and its class below this package.  */
    record Entry(String name, String className) {
        Class<?> load() {
            try {
                return Class.forName("io.quorate.cli." + className);
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("the class of the command " + name + " is missing", e);
            }
        }
    }

    public static List<String> names() {
        return ALL.stream().map(Entry::name).toList();
    }

    static List<Entry> all() {
        return ALL;
    }

    static @Nullable Entry find(String name) {
        for (Entry entry : ALL) {
            if (entry.name().equals(name)) {
                return entry;
            }
        }
        return null;
    }
}
