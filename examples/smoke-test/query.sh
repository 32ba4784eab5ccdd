# Stands in for a database. The call's arguments, {"sql":"…"}, are on standard input.
printf '{"week":"last","units":1200}'
