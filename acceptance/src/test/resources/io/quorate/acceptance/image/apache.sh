#!/bin/sh
# Makes root/ in the current folder: the root file system $1, with Apache's jars from $2 and $3 in place of Quorate.
# Its scripts behave as the official image's are documented to, and share no code with those under test.
set -eu

cp -al "$1" root
home=root/opt/quorate
rm -rf "$home/bin" "$home/lib" root/docker-entrypoint.sh
mkdir "$home/bin" "$home/lib"
cp "$2"/*.jar "$3"/*.jar "$home/lib"
echo '<configuration><appender name="out" class="ch.qos.logback.core.ConsoleAppender">
  <encoder><pattern>%d %p %c{0} %m%n</pattern></encoder></appender>
  <root level="INFO"><appender-ref ref="out"/></root></configuration>' >"$home/lib/logback.xml"

cat >root/docker-entrypoint.sh <<'END'
#!/bin/bash -ef
if [ "$1:$EUID" = zkServer.sh:0 ]; then
  chown -R 1000 /data /datalog /logs
  set -- gosu zookeeper "$0" "$@"
else
  [ -e /conf/zoo.cfg ] || printf '%s\n' dataDir=$ZOO_DATA_DIR dataLogDir=$ZOO_DATA_LOG_DIR tickTime=$ZOO_TICK_TIME \
    initLimit=$ZOO_INIT_LIMIT syncLimit=$ZOO_SYNC_LIMIT maxClientCnxns=$ZOO_MAX_CLIENT_CNXNS \
    standaloneEnabled=$ZOO_STANDALONE_ENABLED admin.enableServer=$ZOO_ADMINSERVER_ENABLED \
    4lw.commands.whitelist=${ZOO_4LW_COMMANDS_WHITELIST:-srvr} \
    ${ZOO_SERVERS:-'server.1=localhost:2888:3888;2181'} $ZOO_CFG_EXTRA >/conf/zoo.cfg
  [ -e "$ZOO_DATA_DIR/myid" ] || echo "${ZOO_MY_ID:-1}" >"$ZOO_DATA_DIR/myid"
fi
exec "$@"
END

cat >"$home/bin/zkServer.sh" <<'END'
#!/bin/bash -f
case $1 in
  start-foreground)
    exec java -Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC $SERVER_JVMFLAGS $JVMFLAGS \
      -cp '/opt/quorate/lib:/opt/quorate/lib/*' org.apache.zookeeper.server.quorum.QuorumPeerMain /conf/zoo.cfg ;;
  status) echo srvr | nc localhost 2181 | grep Mode ;;
  *) exit 2 ;;
esac
END
chmod 755 root/docker-entrypoint.sh "$home/bin/zkServer.sh"
