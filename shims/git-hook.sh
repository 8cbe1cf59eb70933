#!/bin/sh
# Written by `ccx install`, checked by `ccx verify`, removed by `ccx uninstall`.
ccx=@BINARY@

case $0 in
/*) self=$0 ;;
?:* | \\\\*) # Windows, where either slash parts names
	self=$0
	while [ "${self#*\\}" != "$self" ]; do self=${self%%\\*}/${self#*\\}; done
	;;
*) self=$PWD/$0 ;;
esac
name=${self##*/} above=${self%/*}/..

# Another hook that is a link to this one means the hook that was here before.
if [ -h "$self" ] && [ "${name#@HOOK@}" = "$name" ]; then
	for earlier in "$above"/ccx-chained-@HOOK@-*/"$name"; do :; done
	[ -x "$earlier" ] || exit 0
	exec "$earlier" "$@"
fi

# ccx runs its checks, and then any hook that had this place before, or git-lfs.
problem='is missing or not executable' repair='Run ccx install'
if [ -f "$ccx" ] && [ -x "$ccx" ]; then
	for earlier in "$above"/ccx-chained-@HOOK@-*/@HOOK@; do :; done
	if ! [ -e "$earlier" ] && { [ @HOOK@ != post-commit ] || ! [ -d "$above/lfs" ]; }; then
		@LEAVE_IF_IDLE@
	fi
	export CCX_SHIM="$0"
	@RUN@
	unset CCX_SHIM
	problem='is damaged or has crashed' repair='Run ccx install from a fresh copy of ccx'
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
input=
while @GETS_INPUT@ && [ $# -gt 0 ] && IFS= read -r line; do
	input="$input$line
"
done

# A copy of this shim that an earlier hook calls must not call that hook again.
outer=${CCX_CHAINED#@HOOK@:}
if [ "$outer" != "$CCX_CHAINED" ] && [ "${outer%/*}/.." -ef "$above" ] && ! [ "$outer" -ef "$self" ]; then
	exit 0
fi
undo= status=0
for earlier in "$above"/ccx-chained-@HOOK@-*/@HOOK@; do
	if [ -e "$earlier" ] || [ -h "$earlier" ]; then
		undo="mv -f $(quote "$earlier") $(quote "$self")"
	fi
	if [ -x "$earlier" ]; then
		printf %s "$input" | CCX_CHAINED=@HOOK@:$self "$earlier" "$@" || status=$?
	fi
done
if [ @HOOK@ = pre-push ] && [ -n "$input" ] && [ $status = 0 ] && [ -d "$above/lfs/objects" ] && command -v git-lfs >/dev/null; then
	undo=${undo:-"rm $(quote "$self") && git -C $(quote "$PWD") lfs update"}
	printf %s "$input" | git lfs pre-push "$@" || status=$?
fi

printf '%s\n' \
	"ccx: $ccx $problem, so the @HOOK@ checks did not run." \
	"$repair to bring them back, or remove this hook@WHERE@ with:" \
	"    ${undo:-rm $(quote "$self")}" >&2
exit $status
