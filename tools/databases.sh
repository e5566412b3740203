#!/usr/bin/env bash
# Runs a command with a PostgreSQL and a MariaDB server for the tests of SQL:
#
#   tools/databases.sh Rscript tools/test.R sql
#
# The servers live in a temporary folder that other users cannot enter, and listen only on sockets
# there. MYPERCEPTRON_DATABASES tells the command where that is. They stop when the command ends.
source "$(dirname "$0")/common.sh"

# Debian keeps the servers off an ordinary user's PATH.
server_path=$PATH:/usr/sbin$(printf ':%s' /usr/lib/postgresql/*/bin)
for program in initdb postgres pg_isready mariadb-install-db mariadbd mariadb; do
  PATH=$server_path command -v $program > /dev/null ||
    { echo "Cannot find $program. Install PostgreSQL and MariaDB first." >&2; exit 1; }
done

# PostgreSQL refuses to run as root. Both servers leave the user's own settings unread.
as_owner=(env -i -C "$scratch" "PATH=$server_path" "TMPDIR=$scratch")
if ((EUID == 0)); then
  chown nobody "$scratch"
  as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "${as_owner[@]}")
fi

servers=()
stop_servers() {
  # This signal ends PostgreSQL at once, even if a client is still connected. MariaDB takes it too.
  ((${#servers[@]} == 0)) || kill -QUIT "${servers[@]}" 2> /dev/null || true
  wait
  rm -rf "$scratch"
}
trap stop_servers EXIT

log=$scratch/log
fail() { cat "$log" >&2; echo "The servers did not start." >&2; exit 1; }

# The data is thrown away, so neither server waits for the disk.
"${as_owner[@]}" initdb -D postgresql -U tester -A trust -E UTF8 --no-locale --no-sync \
  >> "$log" 2>&1 || fail
"${as_owner[@]}" postgres -D postgresql -k "$scratch" -c listen_addresses= -c fsync=off \
  >> "$log" 2>&1 &
servers+=($!)

mariadb_options=(--no-defaults "--datadir=$scratch/mariadb" --innodb-log-file-size=8M
  --innodb-flush-log-at-trx-commit=0 --character-set-server=utf8mb4)
"${as_owner[@]}" mariadb-install-db "${mariadb_options[@]}" --skip-name-resolve --skip-test-db \
  --auth-root-authentication-method=normal >> "$log" 2>&1 || fail
"${as_owner[@]}" mariadbd "${mariadb_options[@]}" --skip-networking \
  "--socket=$scratch/mariadb.sock" >> "$log" 2>&1 &
servers+=($!)

deadline=$((SECONDS + 60))
until "${as_owner[@]}" pg_isready -q -h "$scratch" -U tester -d postgres &&
  "${as_owner[@]}" mariadb --no-defaults -S mariadb.sock -u root \
    -e 'CREATE DATABASE test' 2> /dev/null; do
  ((SECONDS < deadline)) && kill -0 "${servers[0]}" && kill -0 "${servers[1]}" || fail
  sleep 0.2
done

MYPERCEPTRON_DATABASES=$scratch "$@"
