#!/bin/bash
# The first process of a host: boot.sh NAME SITE_FOLDER. It needs mount, process and host-name namespaces of its own.
set -eu
hostname "$1"
mount --bind "$2" /mnt
for folder in /run /home /tmp; do mount -t tmpfs -o mode=755 none $folder; done
chmod 1777 /tmp
for folder in etc usr var; do
  mkdir -p /run/disk/$folder/{upper,work}
  mount -t overlay -o lowerdir=/$folder,upperdir=/run/disk/$folder/upper,workdir=/run/disk/$folder/work none /$folder
done

cp /mnt/hosts /etc/hosts
sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf
install -m 755 /mnt/systemctl /usr/local/bin/systemctl
useradd --create-home --shell /bin/bash --password '*' --no-user-group operator
echo 'operator ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/operator
install -d -o operator -m 700 /home/operator/.ssh
install -o operator -m 600 /mnt/key /home/operator/.ssh/id_ed25519
install -o operator -m 600 /mnt/key.pub /home/operator/.ssh/authorized_keys
echo "* $(cat /mnt/key.pub)" >/etc/ssh/ssh_known_hosts

mkdir /run/sshd
/usr/sbin/sshd -f /dev/null -h /mnt/key -o 'Subsystem sftp internal-sftp'
echo booted
sleep infinity &
wait
