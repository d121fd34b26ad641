#!/usr/bin/env bash
# Runs the shell of Apache's client library, which Quorate bundles, for the programs that read its output.
# People are better served by `quorate`.
# shellcheck disable=SC2154

script=$0
[ ! -L "$script" ] || script=$(readlink -f "$script")
bin=$(CDPATH='' cd -- "$(dirname -- "$script")" && pwd) || exit 2
# shellcheck source=/dev/null
. "$bin/quorate" && . "$parts/apache-scripts.sh" || exit 2

if [ "${1-}" = --config ] && [ $# -gt 1 ]; then
  find_conf_dir "$2"
  shift 2
else
  find_conf_dir ''
fi
read_script_variables client
# The library would only log this, and then report a lost connection.
for flag in ${properties[@]+"${properties[@]}"}; do
  [[ $flag != -Dzookeeper.ssl.*Store.location=?* || -r ${flag#*=} ]] || echo "warning: cannot read the file of $flag" >&2
done
exec_client org.apache.zookeeper.ZooKeeperMain "$@"
