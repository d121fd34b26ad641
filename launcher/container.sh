# shellcheck shell=bash disable=SC2154
# What differs in the image, which sets QUORATE_CONTAINER. The launcher sources this file.
# Many manifests replace the entry point, so whatever every node needs is here and not there.

# Where the entry point writes zoo.cfg if the root is read-only. Container engines keep /dev/shm writable.
# shellcheck disable=SC2034
SPARE_CONF_DIR=/dev/shm/quorate-conf

# Native libraries come unpacked, because a container may have no folder that it can both write to and run code from.
container_options() {
  options+=("-Djava.library.path=$root/lib/native/META-INF/native"
    "-Dorg.xerial.snappy.lib.path=$root/lib/native/org/xerial/snappy/native/Linux/$HOSTTYPE")
  [ -w /tmp ] || options+=(-Djava.io.tmpdir=/dev/shm)
}

container_server_options() {
  size_heap_by_limit
  name_pod
}

# A node has its container to itself. The JVM's own needs and a probe's JVM come off the limit, and then a third
# for the collector's tables and for direct buffers, whose shares come to seven sixteenths of the heap.
size_heap_by_limit() {
  local bytes host heap limit
  read -r _ host _ </proc/meminfo || return 0
  memory_size
  ((bytes < host << 10)) || return 0
  if [[ $chosen =~ -Xmx|MaxHeapSize|MaxRAM ]]; then
    limit=$bytes
    ! chosen_size '-Xmx|-XX:MaxHeapSize=' || ((bytes < limit)) ||
      echo "warning: a heap of $((bytes / MIB)) MiB does not fit the limit of $((limit / MIB)) MiB. The node is killed if it grows that far." >&2
    return 0
  fi
  heap=$(((bytes - 192 * MIB) * 2 / 3))
  ((heap > bytes / 4)) || heap=$((bytes / 4))
  ! chosen_size '-Xms|-XX:InitialHeapSize=' || ((heap > bytes)) || heap=$bytes
  heap=-Xmx$(((heap + MIB - 1) / MIB))m
  options+=("$heap")
  chosen+=" $heap "
}

# The kubelet writes the full name of a StatefulSet's pod into /etc/hosts, so no name server has to know it yet.
name_pod() {
  local hosts name="[[:space:]](${HOSTNAME%%.*}\.[^[:space:]]+\.svc\.[^[:space:]]+)"
  [ -r /etc/hosts ] && hosts=$(</etc/hosts) && [[ $hosts =~ $name ]] || return 0
  options+=("-Dquorate.pod=${BASH_REMATCH[1]}")
}
