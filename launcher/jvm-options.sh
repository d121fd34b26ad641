# shellcheck shell=bash
# Chooses the JVM's options, for a node or for a command. The launcher sources this file.

MIB=$((1 << 20))

# Sets $options to what every JVM gets, and $chosen to the options of the user, among which are the arguments after $1.
# The collector is $1, unless the user has chosen one.
common_options() {
  options=(-Dfile.encoding=UTF-8 --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow
    -Dio.netty.leakDetection.level=disabled -Dio.netty.jfr.enabled=false)
  chosen=" ${*:2} ${QUORATE_JAVA_OPTS-} ${JAVA_TOOL_OPTIONS-} ${JDK_JAVA_OPTIONS-} ${_JAVA_OPTIONS-} "
  local rest=$chosen file='[[:space:]](@|-XX:VMOptionsFile=)([^[:space:]]+)(.*)'
  while [[ $rest =~ $file ]]; do
    rest=${BASH_REMATCH[3]}
    chosen+=" $(sed 's/#.*//' "${BASH_REMATCH[2]}" 2>/dev/null) "
  done
  local collector='-XX:\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC'
  [[ $chosen =~ $collector ]] || options+=("-XX:+Use$1GC")
  [ -z "${QUORATE_CONTAINER-}" ] || container_options
}

add_user_options() {
  local more
  read -r -d '' -a more <<<"${QUORATE_JAVA_OPTS-}"
  options+=(${more[@]+"${more[@]}"})
}

# Sets $bytes to the last size that the user gives with the option $1, and fails if there is none.
chosen_size() {
  local size=".*($1)([0-9]+)([kKmMgGtT]?)"
  [[ $chosen =~ $size ]] || return 1
  bytes=$((10#${BASH_REMATCH[2]}))
  case ${BASH_REMATCH[3]} in
    [kK]) bytes=$((bytes << 10)) ;;
    [mM]) bytes=$((bytes << 20)) ;;
    [gG]) bytes=$((bytes << 30)) ;;
    [tT]) bytes=$((bytes << 40)) ;;
  esac
}

# Sets $bytes to the host's memory or the tightest limit of this process's control groups, or to 0 if it cannot tell.
memory_size() {
  local kibibytes group file limit
  bytes=0
  [ -r /proc/meminfo ] && [ -r /proc/self/cgroup ] || return 0
  read -r _ kibibytes _ </proc/meminfo
  bytes=$((kibibytes << 10))
  while IFS=: read -r _ _ group; do
    while :; do
      for file in "/sys/fs/cgroup$group/memory.max" "/sys/fs/cgroup/memory$group/memory.limit_in_bytes"; do
        if [ -r "$file" ] && read -r limit <"$file" && [[ $limit =~ ^[0-9]{1,18}$ ]] && ((limit < bytes)); then
          bytes=$limit
        fi
      done
      [[ $group = */* ]] || break
      group=${group%/*}
    done
  done </proc/self/cgroup
}

# Sets $bytes to the size that the heap will have at least.
heap_size() {
  local percent=25
  ! chosen_size '-Xmx|-XX:MaxHeapSize=' || return 0
  ! chosen_size -XX:MaxRAMPercentage= || percent=$bytes
  ! chosen_size -XX:MaxRAMFraction= || percent=$((100 / (bytes + 1)))
  chosen_size -XX:MaxRAM= || memory_size
  bytes=$((bytes * percent / 100))
}

# Keeps G1's pauses short however large the tree is. A pause copies what survives in the young generation, which is
# therefore small, and at most a share of the old one, which is therefore taken in more steps the larger the heap is.
# In regions of 4 MiB no value is humongous. The young generation moves to fresh pages whenever the heap grows, so a heap
# that starts large is less resident. Huge pages spare most of the page faults of loading a tree.
g1_options() {
  local bytes pages=/sys/kernel/mm/transparent_hugepage/enabled
  heap_size
  options+=(-XX:MaxGCPauseMillis=10 -XX:MaxTenuringThreshold=1 -XX:+ExplicitGCInvokesConcurrent -XX:G1HeapRegionSize=4m
    -XX:InitialRAMPercentage=25 "-XX:G1MixedGCCountTarget=$((8 + bytes / (48 * MIB)))")
  [[ $chosen =~ -Xmn|NewSize|NewRatio ]] || options+=(-XX:NewSize=16m -XX:MaxNewSize=32m)
  [ ! -r $pages ] || [[ $(<$pages) = *'[never]'* ]] || options+=(-XX:+UseTransparentHugePages)
}

# Sets $options for a node. The arguments are those of Apache's environment, over which QUORATE_JAVA_OPTS wins.
server_options() {
  common_options G1 "$@"
  [ -z "${QUORATE_CONTAINER-}" ] || container_server_options
  # Without PerfDisableSharedMem a busy disk can hold up a collection, which writes to a mapped file.
  options+=(-XX:+ExitOnOutOfMemoryError -XX:+PerfDisableSharedMem)
  # With less inlining a new node reaches its full speed in half the time, and that speed is the same.
  options+=(-XX:FreqInlineSize=100 -XX:InlineSmallCode=1000)
  [[ "${options[*]} $chosen" != *-XX:+UseG1GC* ]] || g1_options
  options+=("$@")
  add_user_options
}

# Sets $command to the first argument that is neither a global option nor its value. With none, it is the shell.
find_command() {
  while [[ ${1-} = -* ]]; do
    case $1 in
      -h | --help | -V | --version) break ;;
      -s | -server | --server | --context | --*-file | --key-store | --admin-port | --connect-timeout)
        [ $# = 1 ] || shift ;;
    esac
    shift
  done
  command=${1-shell}
  [[ ! $command =~ ^(doctor|timeline)$ || " $* " != *" --from"[\ =]* ]] || command=$command-from-files
}

# Sets $options for the command line in the arguments.
command_options() {
  local command
  find_command "$@"
  case $command in
    bench | inspect | backup | restore | recover | consistency | export | import | cp | undelete | *-from-files)
      common_options Parallel ;;
    shell | playbook)
      # These may run any command, so they have the optimising compiler, but late enough not to slow their start.
      common_options Parallel
      options+=(-XX:CompileThresholdScaling=10) ;;
    *)
      # A brief command is over before the optimising compiler would pay.
      common_options Serial
      options+=(-XX:TieredStopAtLevel=1) ;;
  esac
  options+=(-XX:-UsePerfData)
  add_user_options
}
