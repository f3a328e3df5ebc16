#!/bin/sh
# Installs the deb with dpkg, and runs a command as a new user who has only a desktop launcher's
# environment. What this writes to the system is kept in memory, and seen by no other process.
#
# As root, in a mount namespace of its own: scratch-system.sh STAGE DEB CHECKOUT NODE COMMAND...
# STAGE has suite/ and packages/, and appears as /tmp/berth.
set -eu
stage=$1 deb=$2 checkout=$3 node=$4
shift 4
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

if [ "$(readlink /proc/self/ns/mnt)" = "$(readlink "/proc/$PPID/ns/mnt")" ]; then
  echo "This mounts over the system's folders. Start it with \`npm run on-installed\`." >&2
  exit 2
fi

umask 022
chmod -R a+rX "$stage"

# The coming /tmp, which also holds the changes to the system.
memory=$stage/memory
mount -t tmpfs -o mode=1777 tmpfs "$memory"
mkdir -m 755 "$memory/berth"
mkdir -m 1777 "$memory/.X11-unix"
mount --bind "$stage" "$memory/berth"
# The folders above these two may be closed to other users.
mount --bind -o ro "$checkout/node_modules" "$memory/berth/suite/node_modules"
mount --bind -o ro "$node" "$memory/berth/node"

for folder in /usr /etc /var/lib/dpkg /var/cache /var/log; do
  layer=$memory/.layers$folder
  mkdir -p "$layer/upper" "$layer/work"
  mount -t overlay -o "lowerdir=$folder,upperdir=$layer/upper,workdir=$layer/work" overlay "$folder"
done
owner=$(stat -c %u:%g "$stage")
cd /
# So that nothing can pass by finding a file there.
mount -t tmpfs -o mode=755 tmpfs "$checkout"
mount --rbind "$memory" /tmp
mount -t tmpfs -o mode=755 tmpfs /run

user=berth-tester
useradd --user-group --no-log-init --create-home --home-dir "/tmp/$user" --shell /bin/bash "$user"
# The tests of upgrading and removing.
printf '%s\n' "Defaults !fqdn" "$user ALL=(root) NOPASSWD: /usr/bin/dpkg" > "/etc/sudoers.d/$user"
# Container images tell dpkg to leave out man pages and documents.
echo 'path-include=*berth*' > /etc/dpkg/dpkg.cfg.d/zz-berth
dpkg --install "/tmp/berth/packages/$deb"

cd /tmp/berth/suite
trap 'chown -hR "$owner" e2e/artifacts' EXIT
trap 'exit 130' HUP INT TERM
chown "$user" e2e/artifacts
setpriv --reuid "$user" --regid "$user" --init-groups \
  env -i HOME="/tmp/$user" USER="$user" LOGNAME="$user" LANG=C.UTF-8 \
  PATH=/usr/local/bin:/usr/bin:/bin BERTH_BINARIES=/usr/bin BERTH_PACKAGES=/tmp/berth/packages "$@"
