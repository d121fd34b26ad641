#!/bin/sh
# Run as root on this node's host, with Quorate installed. It copies this folder's files into place and starts nothing.
set -eu
cd "$(dirname "$0")"

user='@user@'
config='@config@'
data='@data@'
log='@log@'

if [ -e "$data/myid" ] && [ "$(tr -d '[:space:]' <"$data/myid")" != "$(cat myid)" ]; then
  echo "error: $data/myid is another node's. Nothing was changed." >&2
  exit 3
fi
if [ -e "$config/zoo.cfg" ] && ! cmp -s zoo.cfg "$config/zoo.cfg"; then
  echo "error: $config/zoo.cfg exists and differs. Move it away to replace it. Nothing was changed." >&2
  exit 3
fi

getent passwd "$user" >/dev/null || useradd --system --user-group --home-dir "$data" --shell /usr/sbin/nologin "$user"
for folder in "$config" "$data" "$log"; do
  [ -d "$folder" ] || install -d -o "$user" -m 750 "$folder"
done
for file in zoo.cfg agent.token node.pem ca.pem session.secret; do
  [ ! -e "$file" ] || install -o "$user" -m 600 "$file" "$config/$file"
done
[ -e "$data/myid" ] || install -o "$user" -m 644 myid "$data/myid"
install -D -m 644 quorate.service /etc/systemd/system/quorate.service

echo "Installed node $(cat myid). To start it: systemctl daemon-reload && systemctl enable --now quorate"
