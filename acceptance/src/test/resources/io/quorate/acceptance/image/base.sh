#!/bin/sh
# Makes base.tar in the current folder: an image like Temurin's, from Debian's packages and the JDK in $1.
# Like Temurin's it has wget and a JRE in /opt/java/openjdk, and neither nc nor gosu.
set -eu

debootstrap --variant=minbase --include=wget bookworm root
mkdir -p root/opt/java/openjdk
tar -C "$1" --dereference --exclude=src.zip --exclude=ct.sym -cf - bin/java bin/keytool conf lib release |
  tar -C root/opt/java/openjdk -xf -
tar -C root --numeric-owner --exclude='./dev/*' --exclude='./var/cache/apt/*' --exclude='./var/lib/apt/lists/*' \
  --exclude='./usr/share/doc/*' --exclude='./usr/share/locale/*' --exclude='./usr/share/man/*' -cf layer.tar .

cat >config.json <<EOF
{"architecture": "$(dpkg --print-architecture)", "os": "linux", "config": {"Env": ["JAVA_HOME=/opt/java/openjdk"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d ' ' -f 1)"]}}
EOF
echo '[{"Config": "config.json", "RepoTags": ["base:test"], "Layers": ["layer.tar"]}]' >manifest.json
tar -cf base.tar manifest.json config.json layer.tar
rm -rf --one-file-system root layer.tar
