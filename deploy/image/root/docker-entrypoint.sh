#!/bin/bash
# Prepares zoo.cfg and myid from the variables of the official ZooKeeper image, and then runs its arguments.
# shellcheck disable=SC2154
set -euf

die() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

# Only what is another's changes hands, so that a mounted read-only file that is readable does no harm.
become_zookeeper() {
  find -H "$ZOO_DATA_DIR" "$ZOO_DATA_LOG_DIR" "$ZOO_LOG_DIR" ! -user zookeeper -exec chown -h zookeeper {} + ||
    echo "warning: some files could not be given to the user zookeeper." >&2
  exec gosu zookeeper "$0" "$@"
}

settings() {
  local key variable
  for key in dataDir:DATA_DIR dataLogDir:DATA_LOG_DIR tickTime:TICK_TIME initLimit:INIT_LIMIT syncLimit:SYNC_LIMIT \
    autopurge.snapRetainCount:AUTOPURGE_SNAPRETAINCOUNT autopurge.purgeInterval:AUTOPURGE_PURGEINTERVAL \
    maxClientCnxns:MAX_CLIENT_CNXNS standaloneEnabled:STANDALONE_ENABLED admin.enableServer:ADMINSERVER_ENABLED \
    4lw.commands.whitelist:4LW_COMMANDS_WHITELIST; do
    variable=ZOO_${key#*:}
    [ -z "${!variable-}" ] || printf '%s=%s\n' "${key%:*}" "${!variable}"
  done
  # shellcheck disable=SC2086 # Each word is a line.
  printf '%s\n' ${ZOO_SERVERS:-"server.1=localhost:2888:3888;2181"} ${ZOO_CFG_EXTRA-}
}

# Gives the file $1 the standard input, whole or not at all.
write() {
  mkdir -p "${1%/*}" && cat >"$1.new" && sync "$1.new" && mv -f "$1.new" "$1"
}

write_config() {
  [ ! -f "$ZOO_CONF_DIR/zoo.cfg" ] || return 0
  mkdir -p "$ZOO_CONF_DIR" 2>/dev/null || :
  if [ -w "$ZOO_CONF_DIR" ]; then
    settings | write "$ZOO_CONF_DIR/zoo.cfg"
  else
    # shellcheck source=/dev/null
    . /opt/quorate/lib/launcher/container.sh
    # ZOO_CFG_EXTRA may hold passwords, and a pod's containers share this folder.
    settings | (umask 077 && write "$SPARE_CONF_DIR/zoo.cfg") ||
      die "cannot write zoo.cfg. Mount a writable folder at $ZOO_CONF_DIR, or a zoo.cfg in it."
  fi
}

write_id() {
  local file=$ZOO_DATA_DIR/myid id=${ZOO_MY_ID:-1}
  id=${id//[[:space:]]/}
  if [ -f "$file" ]; then
    [ -z "${ZOO_MY_ID-}" ] || [ "$(tr -d '[:space:]' <"$file")" = "$id" ] ||
      echo "warning: ZOO_MY_ID is ignored, because $file exists and has another id." >&2
    return 0
  fi
  [[ $id =~ ^[0-9]{1,18}$ ]] || die "ZOO_MY_ID is ${ZOO_MY_ID@Q}. It must be the N of this node's server.N line."
  # A mounted zoo.cfg may name another dataDir, or need no id. If one is missing, the node says so.
  echo "$id" | write "$file" 2>/dev/null || echo "warning: user $EUID cannot write $file." >&2
}

case ${1-} in
  '') die "there is no command to run. The usual one is: zkServer.sh start-foreground" ;;
  quorate | zkCli.sh) [ "${2-}" = server ] || exec "$@" ;;
esac
[[ $EUID != 0 || ! $1 =~ ^(zkServer.sh|quorate)$ ]] || become_zookeeper "$@"
write_config
write_id
exec "$@"
