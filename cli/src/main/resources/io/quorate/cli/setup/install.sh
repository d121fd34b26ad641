#!/bin/sh
# Run as root on this node's host, with Quorate installed. It copies this folder's files into place and starts nothing.
set -eu
cd "$(dirname "$0")"

user='@user@'
config='@config@'
data='@data@'
log='@log@'

refuse() {
  echo "error: $1" >&2
  exit 3
}

may() {
  runuser -u "$user" -- test "$@"
}

# The package makes its folders for the user quorate. One that holds no data goes to the user who runs this node.
is_spare() {
  [ "$(stat -L -c %U "$1")" = quorate ] && [ ! -e "$1/version-2" ]
}

if [ -e "$data/myid" ] && [ "$(tr -d '[:space:]' <"$data/myid")" != "$(cat myid)" ]; then
  refuse "$data/myid is another node's. Nothing was changed."
fi
for file in zoo.cfg java.env zookeeper-env.sh; do
  if [ -e "$file" ] && [ -e "$config/$file" ] && ! cmp -s "$file" "$config/$file"; then
    refuse "$config/$file exists and differs. Move it away to replace it. Nothing was changed."
  fi
done

getent passwd "$user" >/dev/null || useradd --system --user-group --home-dir "$data" --shell /usr/sbin/nologin "$user"
for folder in "$data" "$data/version-2" "$log" "$log/version-2"; do
  if [ -d "$folder" ] && ! may -w "$folder" && { [ "${folder##*/}" = version-2 ] || ! is_spare "$folder"; }; then
    refuse "$user cannot write in $folder, which belongs to $(stat -L -c %U "$folder"). Give init that --user, or change the owner. No file was installed."
  fi
done
for folder in "$config" "$data" "$log"; do
  [ -d "$folder" ] || install -d -o "$user" -m 750 "$folder"
  if is_spare "$folder"; then
    chown "$user:" "$folder"
  fi
  may -x "$folder" || refuse "$user cannot enter $folder. Mend its mode, or its parents'. No file was installed."
done

for file in *; do
  case $file in
    install.sh | myid | quorate.service) ;;
    *) [ ! -f "$file" ] || install -o "$user" -m 600 "$file" "$config/$file" ;;
  esac
done
[ -e "$data/myid" ] || install -o "$user" -m 644 myid "$data/myid"

# The key stores and secrets that zoo.cfg names may be older than this folder.
{
  echo "$data/myid"
  sed -En 's/^[[:space:]]*(ssl\.[A-Za-z.]*\.(location|passwordPath)|agent\.[A-Za-z.]*File)[[:space:]]*=[[:space:]]*([^\\]*[^\\[:space:]])[[:space:]]*$/\3/p' zoo.cfg
} | while IFS= read -r file; do
  may -r "$file" || refuse "$user cannot read $file, which the node needs. Mend that, and run this again."
done
install -D -m 644 quorate.service /etc/systemd/system/quorate.service

echo "Installed node $(cat myid). To start it: systemctl daemon-reload && systemctl enable --now quorate"
