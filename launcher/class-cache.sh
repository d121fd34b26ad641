# shellcheck shell=bash disable=SC2154
# The JVM's archives of loaded classes, which halve start-up. The launcher sources this file.

# Sets $archive to the archive named $1 for this JDK and release, which may not exist yet.
# shellcheck disable=SC2012
find_archive() {
  if [ "${fingerprinted-}" != "$jdk_release $release" ]; then
    fingerprint=$(LC_ALL=C TZ=UTC ls -lLn "$jdk_release" "$release"/lib/*/quorate-*.jar 2>&1 | cksum)
    fingerprinted="$jdk_release $release"
  fi
  archive=$release/lib/cds/$1-${fingerprint%% *}.jsa
  [ -r "$archive" ] || [ -w "$release/lib" ] ||
    archive=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/quorate/${archive##*/}
}

# Archives, under the name $1, the classes that main class $3 loads from class path $2.
make_archive() {
  find_archive "$1"
  mkdir -p "${archive%/*}" 2>/dev/null && [ -w "${archive%/*}" ] || return 0
  # If that fails, an empty archive says not to try again.
  "$java" "${options[@]}" -XX:TieredStopAtLevel=1 "-XX:ArchiveClassesAtExit=$archive.$$" -cp "$2" "$3" \
    </dev/null >/dev/null 2>&1 || { rm -f "$archive.$$" && : >"$archive.$$"; }
  mv -f "$archive.$$" "$archive" 2>/dev/null
}

# A build or the first command makes the archives, but never a server.
# Nor does a container: a probe would time out, and two more JVMs could take the node over its limit of memory.
prepare_archives() {
  [ -z "${QUORATE_CLASSPATH-}${QUORATE_CONTAINER-}" ] || return 0
  find_archive cli
  [ ! -e "$archive" ] || return 0
  [ ! -t 2 ] || echo "Preparing a quicker start-up, once..." >&2
  common_options Serial
  make_archive server "$release/lib/server/*" io.quorate.agent.Rehearsal &
  make_archive cli "$release/lib/server/*:$release/lib/cli/*" io.quorate.cli.setup.CommandRehearsal
  wait
}

# Puts the archive named $1 before the other $options, so that the user's can override it.
use_archive() {
  [ -z "${QUORATE_CLASSPATH-}" ] || return 0
  find_archive "$1"
  [ ! -s "$archive" ] || options=("-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off' "${options[@]}")
}
