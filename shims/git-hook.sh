#!/bin/sh
# Written by `ccx install`, checked by `ccx verify`, removed by `ccx uninstall`.
ccx=@BINARY@

# ccx runs its checks, and then any hook that had this place before.
if [ -f "$ccx" ] && [ -x "$ccx" ]; then
	export CCX_SHIM="$0"
	exec "$ccx" hook @HOOK@ "$@"
fi

# From here on, shell builtins only: editors run git with a bare PATH.
quote() {
	rest=$1 quoted=
	while [ "${rest#*\'}" != "$rest" ]; do
		quoted=$quoted${rest%%\'*}\'\\\'\'
		rest=${rest#*\'}
	done
	printf "'%s'" "$quoted$rest"
}
case $0 in
/* | ?:*) self=$0 ;;
*) self=$PWD/$0 ;;
esac
above=${self%/*}/..

input=
while [ @HOOK@ = pre-push ] && IFS= read -r line; do
	input="$input$line
"
done

undo="rm $(quote "$self")" status=0 lfs=$above/lfs/objects
for earlier in "$above"/ccx-chained-@HOOK@-*/@HOOK@; do
	[ -e "$earlier" ] || [ -h "$earlier" ] || continue
	undo="mv -f $(quote "$earlier") $(quote "$self")"
	# A copy that an earlier hook calls under another name must not call that hook again.
	if [ -x "$earlier" ] && { [ "${self##*/}" = @HOOK@ ] || [ -z "$CCX_CHAINED" ]; }; then
		printf %s "$input" | CCX_CHAINED=1 "$earlier" "$@" || status=$?
		lfs=
	fi
done
if [ "${self##*/}" = pre-push ] && [ -d "$lfs" ] && command -v git-lfs >/dev/null; then
	undo="$undo && git -C $(quote "$PWD") lfs update"
	printf %s "$input" | git lfs pre-push "$@" || status=$?
fi

printf '%s\n' \
	"ccx: $ccx is missing or not executable, so the @HOOK@ checks did not run." \
	"Run ccx install to bring them back, or remove this hook with:" \
	"    $undo" >&2
exit $status
