# shellcheck shell=bash
# Reads zookeeper-env.sh, java.env, SERVER_JVMFLAGS and JVMFLAGS in the order in which Apache's zkServer.sh does.
# The launcher sources this file to start a node, and io.quorate.config.NodeEnvironment runs it to check one.

env_refuse() {
  trap - EXIT
  printf 'error: %s\n' "$1" >&9
  exit 2
}

# A file that cannot be run as it stands may hold a security setting, so the node does not start without it.
env_check_file() {
  [ -r "$1" ] || env_refuse "$1: this user may not read it, and it may hold security settings"
  if [ -k "${1%/*}/" ] && [ ! -O "$1" ] && [ -z "$(find "$1" -maxdepth 0 -user 0)" ]; then
    env_refuse "$1: it is another user's, in a folder where anyone can put a file, so it is not run. Move zoo.cfg"
  fi
  env_text=$(<"$1")
  env_clean=${env_text#$'\xef\xbb\xbf'}
  env_clean=${env_clean//$'\r\n'/$'\n'}
  env_clean=${env_clean%$'\r'}
  env_clean=${env_clean//$'\r'/$'\n'}
  [ "$(LC_ALL=C tr -cd '\000' <"$1" | wc -c)" -eq 0 ] ||
    env_refuse "$1: it has zero bytes, as UTF-16 and binary files do. Save it as UTF-8"
  "$BASH" -O extglob -n <<<"$env_clean" 2>/dev/null ||
    env_refuse "$1: it is not a valid shell script. To see why: bash -n $1"
}

# Sets $env_flags to the flags that Apache's JVM would get. What the files export or limit stays in force in this
# shell, but Apache's own variables go back to what they were, so that a later check starts from the same point.
env_run_files() {
  local ZOOCFGDIR=${ZOOCFGDIR:-$1} JVMFLAGS=${JVMFLAGS-} SERVER_JVMFLAGS=${SERVER_JVMFLAGS-}
  local ZK_SERVER_HEAP=${ZK_SERVER_HEAP-} ZOO_DATADIR_AUTOCREATE_DISABLE=${ZOO_DATADIR_AUTOCREATE_DISABLE-}
  local PATH=$PATH IFS=$IFS env_path=$PATH env_beside=$1 env_name env_file env_text env_clean
  for env_name in zookeeper-env.sh java.env; do
    env_file=$ZOOCFGDIR/$env_name
    if [ -f "$env_beside/$env_name" ] && [ ! "$env_beside/$env_name" -ef "$env_file" ]; then
      env_remarks+=("$env_beside/$env_name: it is not read, because ZOOCFGDIR is $ZOOCFGDIR")
    fi
    [ ! -d "$ZOOCFGDIR" ] || [ -x "$ZOOCFGDIR" ] ||
      env_refuse "$ZOOCFGDIR: this user may not look in it, and it may hold security settings"
    [ ! -L "$env_file" ] || [ -e "$env_file" ] ||
      env_refuse "$env_file: it links to a file that is missing, and that may hold security settings"
    [ -f "$env_file" ] || continue
    PATH=$env_path env_check_file "$env_file"
    trap 'env_refuse "$env_file: it ends the shell that reads it"' EXIT
    # shellcheck disable=SC1090
    if [ "$env_clean" = "$env_text" ]; then . "$env_file"; else eval "$env_clean"; fi </dev/null >/dev/null || :
    set +eux
    IFS=$' \t\n'
    trap - EXIT
  done
  # shellcheck disable=SC2034 # zkCli.sh takes these, and not those of the server alone.
  env_shared_flags=$JVMFLAGS
  # As in zkServer.sh, the flags are split at white space, and quotes inside them mean nothing.
  read -r -d '' -a env_flags <<<"${ZOO_DATADIR_AUTOCREATE_DISABLE:+-Dzookeeper.datadir.autocreate=false}
    ${ZK_SERVER_HEAP:+-Xmx${ZK_SERVER_HEAP}m} $SERVER_JVMFLAGS $JVMFLAGS"
}

# Adds its arguments to $env_words, each @file replaced by the options that it holds.
env_expand() {
  local word file
  for word in "$@"; do
    case $word in
      @* | -XX:VMOptionsFile=*)
        file=${word#@}
        file=${file#-XX:VMOptionsFile=}
        [ -r "$file" ] || env_refuse "$word: this file of JVM options cannot be read"
        while IFS= read -r -d '' word; do
          [ -z "$word" ] || env_words+=("$word")
        done < <(tr -d '\r' <"$file" | sed -E 's/(^|[[:space:]])#[^"]*$//; /^[[:space:]]*#/d' | xargs printf '%s\0')
        ;;
      *) env_words+=("$word") ;;
    esac
  done
}

# The value is left out of the remark, because it may be a password.
env_leave_out() {
  env_remarks+=("${1%%=*}: left out of the JVM's options: $2")
}

# Keeps the properties and the few JVM options that mean the same to Quorate. The rest were chosen for Apache's
# classes and often for Java 8, and many would keep this JVM from starting.
env_choose() {
  local flag operand='' own=" ${QUORATE_JAVA_OPTS-} ${JAVA_TOOL_OPTIONS-} ${JDK_JAVA_OPTIONS-} ${_JAVA_OPTIONS-}"
  local to_keep='To use it all the same, put it in QUORATE_JAVA_OPTS'
  local collector='-XX:\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC' heap='-Xmx|MaxHeapSize|MaxRAM'
  for flag in "$@"; do
    [ -z "$operand" ] || { operand='' && continue; }
    case $flag in
      -server) ;;
      *$'\xc2\xa0'-[DX]* | *$'\xe2\x80\x8b'-[DX]*)
        env_refuse "${flag%%=*}: an invisible character joins two JVM flags, as when they were pasted. Type them again" ;;
      -Dlog4j* | -Dlogback*) env_leave_out "$flag" "Quorate logs to standard output" ;;
      -Dcom.sun.management.* | -Djava.rmi.*)
        env_leave_out "$flag" "Quorate has no MBeans, and its agent serves /metrics. $to_keep" ;;
      -javaagent:* | -agentlib:* | -agentpath:*)
        env_leave_out "$flag" "it was chosen for Apache's classes, and Quorate's agent serves /metrics. $to_keep" ;;
      -Dfile.encoding=* | -Djava.ext.dirs=* | -Djava.endorsed.dirs=* | -Djava.security.manager* | -Dio.netty.*)
        env_leave_out "$flag" "it was chosen for Apache's JVM. $to_keep" ;;
      -D?*) env_options+=("$flag") ;;
      -XX:+UseSerialGC | -XX:+UseParallelGC | -XX:+UseG1GC | -XX:+UseZGC)
        if [[ "$own ${env_options[*]}" =~ $collector ]]; then
          env_leave_out "$flag" "a collector has been chosen already"
        else
          env_options+=("$flag")
        fi ;;
      -Xm[sx][0-9]* | -XX:MaxHeapSize=* | -XX:InitialHeapSize=* | -XX:MaxRAM=* | -XX:*RAMPercentage=*)
        if [[ ${QUORATE_JAVA_OPTS-} =~ $heap ]]; then
          env_leave_out "$flag" "QUORATE_JAVA_OPTS sets the size of the heap"
        else
          env_options+=("$flag")
        fi ;;
      -XX:MaxGCPauseMillis=* | -XX:ActiveProcessorCount=* | -XX:[+-]AlwaysPreTouch | -XX:ErrorFile=* | \
        -XX:[+-]HeapDumpOnOutOfMemoryError | -XX:HeapDumpPath=* | -XX:+ExitOnOutOfMemoryError)
        env_options+=("$flag") ;;
      -cp | -classpath | --class-path | --add-opens | --add-exports | --add-modules | --module-path)
        operand=yes
        env_leave_out "$flag" "Quorate loads no other classes" ;;
      -X*) env_leave_out "$flag" "it was chosen for Apache's JVM. $to_keep" ;;
      *zookeeper.*=* | *java.security.*=*)
        env_refuse "${flag%%=*}: a property among the JVM flags must start with -D, with no quote before it" ;;
      -*) env_leave_out "$flag" "it was chosen for Apache's JVM. $to_keep" ;;
      *) env_remarks+=("A word among the JVM flags is no option, and is left out. A flag cannot hold a space") ;;
    esac
  done
}

# For the zoo.cfg $1, sets $env_options to JVM options and $env_remarks to what the operator should be told.
# It ends the shell with status 2 if a security setting could be lost. Refusals go to file descriptor 9.
read_apache_env() {
  local env_flags=() env_words=() env_folder=. env_java_home=${JAVA_HOME-}
  env_options=() env_remarks=()
  set +u
  [[ $1 != */* ]] || env_folder=${1%/*}
  env_run_files "${env_folder:-/}"
  env_expand "${env_flags[@]}"
  env_choose "${env_words[@]}"
  [ -z "$JMXPORT" ] || env_remarks+=("JMXPORT: ignored: Quorate has no MBeans, and its agent serves /metrics")
  if [ "$JAVA_HOME" != "$env_java_home" ] &&
    ! grep -Eqs '^JAVA_VERSION="(1[7-9]|[2-9][0-9])' "$JAVA_HOME/release"; then
    env_remarks+=("JAVA_HOME: ignored: $JAVA_HOME is not Java 17 or newer")
    JAVA_HOME=$env_java_home
  fi
}

# Prints every option that the node's JVM would get from its environment, the weakest first, then those of them that
# are from Apache's variables, and then the remarks. Each has a letter before it and a zero byte on either side, which
# sets it apart from what the files print.
describe_environment() {
  local env_words=() before after
  read_apache_env "$1" 9>&2
  read -r -d '' -a before <<<"$JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS"
  read -r -d '' -a after <<<"$QUORATE_JAVA_OPTS $_JAVA_OPTIONS"
  env_expand "${before[@]}" "${env_options[@]}" "${after[@]}" 9>&2
  printf '\0O%s\0' "${env_words[@]}"
  printf '\0S%s\0' "${env_options[@]}"
  printf '\0R%s\0' "${env_remarks[@]}"
}
