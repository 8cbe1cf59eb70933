#!/bin/sh
# Written by `ccx install`, checked by `ccx verify`, removed by `ccx uninstall`.
ccx=@BINARY@

if [ -f "$ccx" ] && [ -x "$ccx" ]; then
	exec "$ccx" hook @HOOK@ "$@"
fi

# From here on, shell builtins only: editors run git with a bare PATH.
case $0 in
/* | ?:*) rest=$0 ;;
*) rest=$PWD/$0 ;;
esac
quoted=
while [ "${rest#*\'}" != "$rest" ]; do
	quoted=$quoted${rest%%\'*}\'\\\'\'
	rest=${rest#*\'}
done

printf '%s\n' \
	"ccx: $ccx is missing or not executable, so the @HOOK@ checks did not run." \
	"Run ccx install to bring them back, or remove this hook with:" \
	"    rm '$quoted$rest'" >&2
exit 0
