# shellcheck shell=bash disable=SC2154,SC2034
# What zkServer.sh and zkCli.sh share. They source this file after the launcher, with their folder in $bin.

# Exports ZOOCFGDIR, which is $1 unless that is empty.
find_conf_dir() {
  ZOOCFGDIR=${1:-${ZOOCFGDIR-}}
  if [ -z "$ZOOCFGDIR" ]; then
    ZOOCFGDIR=$bin/../conf
    [ -e "$ZOOCFGDIR/zoo.cfg" ] || [ ! -d "$bin/../etc/zookeeper" ] || ZOOCFGDIR=$bin/../etc/zookeeper
  fi
  [[ $ZOOCFGDIR = /* ]] || ZOOCFGDIR=$PWD/$ZOOCFGDIR
  export ZOOCFGDIR
}

# Takes from zookeeper-env.sh and java.env the variables that the scripts use. It sets $properties to the -D flags and
# the largest heap of a client, which has those of the node too if $1 is "node".
# The files run in a subshell, since the launcher runs them again for a node.
read_script_variables() {
  local assignments
  assignments=$(
    read_apache_env "$ZOOCFGDIR/zoo.cfg" 9>&2 2>/dev/null
    [ "$1" = node ] || { env_options=() && CLIENT_JVMFLAGS+=" $env_shared_flags"; }
    read -r -d '' -a flags <<<"${ZK_CLIENT_HEAP:+-Xmx${ZK_CLIENT_HEAP}m} $CLIENT_JVMFLAGS"
    QUORATE_JAVA_OPTS='' env_choose "${flags[@]}" 9>&2
    for name in JAVA_HOME ZOOCFG ZOOPIDFILE ZOO_LOG_DIR; do
      printf '%s=%q\n' "$name" "${!name}"
    done
    for flag in "${env_options[@]}"; do
      [[ $flag != -D* && $flag != -Xmx* ]] || printf 'properties+=(%q)\n' "$flag"
    done
  ) || exit
  properties=()
  eval "$assignments"
  [ -z "$JAVA_HOME" ] || export JAVA_HOME
}

# Becomes a brief JVM with a client's properties. $1 is the main class, and the rest are its arguments.
exec_client() {
  get_ready
  # These scripts run in the environment of a node, whose options may hold a large heap or a debugger's port.
  QUORATE_JAVA_OPTS='' command_options ls
  options+=(-Dslf4j.provider=io.quorate.cli.NoLogging -Dslf4j.internal.verbosity=WARN
    ${properties[@]+"${properties[@]}"})
  exec_main "$@"
}
