#!/usr/bin/env bash
# Runs a Quorate node for the units, roles and probes that were written for Apache's script of this name.
# shellcheck disable=SC2154,SC2015

script=$0
[ ! -L "$script" ] || script=$(readlink -f "$script")
# Links among the folders stay, so that a node restarts into the release that they lead to by then.
bin=$(CDPATH='' cd -- "$(dirname -- "$script")" && pwd) || exit 2
# shellcheck source=/dev/null
. "$bin/quorate" && . "$parts/apache-scripts.sh" || exit 2

WAIT_SECONDS=${QUORATE_WAIT_SECONDS:-60}

usage() {
  echo "Usage: $0 [--config <conf-dir>] {start|start-foreground|stop|version|restart|status|print-cmd}" >&2
  exit 2
}

# Sets $config. A bare name, whether in $1 or in ZOOCFG, is that of a file in ZOOCFGDIR.
find_config() {
  config=${1:-${ZOOCFG:-zoo.cfg}}
  case $config in
    /*) ;;
    */*) config=$PWD/$config ;;
    *) config=$ZOOCFGDIR/$config ;;
  esac
  if [ -n "${QUORATE_CONTAINER-}" ] && [ "$config" = "${ZOO_CONF_DIR-}/zoo.cfg" ] && [ ! -e "$config" ] &&
    [ -e "$SPARE_CONF_DIR/zoo.cfg" ]; then
    config=$SPARE_CONF_DIR/zoo.cfg
  fi
  echo "Using config: $config" >&2
}

# Prints the dataDir of the zoo.cfg $1. Nothing is checked, so that a node can be stopped whatever else is wrong there.
data_dir_of() {
  LC_ALL=C sed $'1s/^\xef\xbb\xbf//' "$1" | LC_ALL=C tr '\r' '\n' |
    LC_ALL=C sed -nE 's/[[:space:]]+$//; s/^[[:space:]]*dataDir([[:space:]]*[=:]|[[:space:]])[[:space:]]*//p' | tail -n 1
}

# Sets $pid_file, and $data_dir if it is known.
find_pid_file() {
  data_dir=
  [ ! -r "$config" ] || data_dir=$(data_dir_of "$config")
  pid_file=${ZOOPIDFILE:-$data_dir/zookeeper_server.pid}
  [ -z "$ZOOPIDFILE" ] || return 0
  [ -r "$config" ] || die 1 "cannot read $config. Name the folder of zoo.cfg with --config."
  [ -n "$data_dir" ] || die 1 "$config has no dataDir, which holds the pid file. Add it, or set ZOOPIDFILE."
}

# Whether process $1 is a node. It may be Apache's, from before the scripts were swapped.
# After a crash or a reboot, the number in a pid file may be that of any other process.
is_node() {
  local command
  [[ $1 =~ ^[1-9][0-9]*$ ]] || return 1
  if [ -d /proc/self ]; then
    command=$(tr '\0' ' ' 2>/dev/null <"/proc/$1/cmdline")
  else
    command=$(ps -ww -o args= -p "$1")
  fi
  [[ $command = *'/quorate server '* || $command = *' org.apache.zookeeper.server.'* ]]
}

# Whether node $1 provably has other data, as one of several on this host. Its zoo.cfg is its last argument.
is_neighbour() {
  local its_config its_data
  its_config=$(tr '\0' '\n' 2>/dev/null <"/proc/$1/cmdline" | tail -n 1)
  [[ $its_config = /* && -f $its_config && -r $its_config ]] || return 1
  its_data=$(data_dir_of "$its_config")
  [[ $its_data = /* && $data_dir = /* && $its_data != "$data_dir" && ! $its_data -ef $data_dir ]]
}

# Sets $pid from the pid file, and fails unless that node runs.
find_node() {
  [ -e "$pid_file" ] || return 1
  pid=$(tr -d '[:space:]' <"$pid_file") || die 1 "cannot read $pid_file. Run this as the node's user."
  is_node "$pid" && ! is_neighbour "$pid"
}

# Waits for as long as the command in the arguments succeeds, and fails if that is longer than WAIT_SECONDS.
wait_while() {
  local end=$((SECONDS + WAIT_SECONDS))
  while "$@"; do
    ((SECONDS < end)) || return 1
    sleep 0.1
  done
}

fail() {
  echo "$1"
  die 1 "$2"
}

is_starting() {
  [ -e "$pid_file.starting" ] && kill -0 "$pid" 2>/dev/null
}

log_is_in_use() {
  local output
  for output in /proc/[0-9]*/fd/1; do
    [[ ! $output -ef $log ]] || return 0
  done
  return 1
}

start() {
  printf 'Starting zookeeper ... '
  if find_node; then
    echo "already running as process $pid."
    exit 1
  fi
  if [[ " ${properties[*]-} " = *' -Dzookeeper.datadir.autocreate=false '* ]] && [ ! -d "$(dirname -- "$pid_file")" ]; then
    fail 'FAILED TO START' "the folder of $pid_file is missing, and may not be created. Is its disk mounted?"
  fi
  mkdir -p -- "$(dirname -- "$pid_file")" && : >"$pid_file.starting" && : >>"$pid_file" ||
    fail 'FAILED TO WRITE PID' "cannot write $pid_file. Run this as the node's user, or set ZOOPIDFILE."
  trap 'rm -f "$pid_file.starting"' EXIT
  mkdir -p -- "$(dirname -- "$log")" && : >>"$log" || fail 'FAILED TO START' "cannot write $log. Set ZOO_LOG_DIR."
  if log_is_in_use; then
    echo "Another node writes to $log too. Give each its own ZOO_LOG_DIR." >&2
  elif [ -s "$log" ]; then
    # Apache's script empties this file. Here it is the node's only log, which may say why the last run ended.
    mv -f -- "$log" "$log.1"
  fi

  # The node removes that file once it has read its data and opened its ports.
  # In a process group of its own, it does not get the Ctrl-C of this terminal.
  set -m
  QUORATE_STARTING_FILE=$pid_file.starting nohup "$bin/quorate" server "$config" </dev/null >>"$log" 2>&1 &
  pid=$!
  set +m
  printf %s "$pid" >"$pid_file" || { kill "$pid" && fail 'FAILED TO WRITE PID' "cannot write $pid_file."; }
  wait_while is_starting || echo "Process $pid is still reading its data, and its ports are not open yet. See $log." >&2
  if ! kill -0 "$pid" 2>/dev/null; then
    rm -f "$pid_file"
    tail -n 10 "$log" >&2
    fail 'FAILED TO START' "the node has ended. Its whole output is in $log."
  fi
  echo STARTED
}

stop() {
  printf 'Stopping zookeeper ... '
  if [ ! -e "$pid_file" ]; then
    echo "no zookeeper to stop (could not find file $pid_file)"
    return
  fi
  if find_node; then
    kill "$pid" 2>/dev/null || ! is_node "$pid" || fail 'FAILED TO STOP' "this user may not stop process $pid."
    wait_while is_node "$pid" || fail 'FAILED TO STOP' "process $pid is still running after $WAIT_SECONDS s. See $log."
  else
    echo "The pid file named no running node with this dataDir." >&2
  fi
  rm -f "$pid_file"
  echo STOPPED
}

restart() {
  if find_node && ! (exec_client io.quorate.cli.setup.ZkServerScript check "$config"); then
    fail 'Stopping zookeeper ... FAILED TO STOP' "process $pid is left running, because the node would not start again."
  fi
  stop && start
}

if [ "${1-}" = --config ] && [ $# -gt 1 ]; then
  find_conf_dir "$2"
  shift 2
else
  find_conf_dir ''
fi
[[ ${1-} =~ ^(start|start-foreground|stop|version|restart|status|print-cmd)$ ]] || usage
[[ $WAIT_SECONDS =~ ^[1-9][0-9]{0,5}$ ]] || die 2 "QUORATE_WAIT_SECONDS is '$WAIT_SECONDS', which is no number of seconds."
read_script_variables node
find_config "${2-}"
log=${ZOO_LOG_DIR:-$bin/../logs}/zookeeper-${USER-}-server-$HOSTNAME.out

case $1 in
  start-foreground) exec "$bin/quorate" server "$config" ;;
  start) find_pid_file && start ;;
  stop) find_pid_file && stop ;;
  restart) find_pid_file && restart ;;
  status) exec_client io.quorate.cli.setup.ZkServerScript status "$config" ;;
  version) exec_client io.quorate.cli.setup.ZkServerScript version ;;
  print-cmd) printf '%q server %q > %q 2>&1 < /dev/null\n' "$bin/quorate" "$config" "$log" ;;
esac
