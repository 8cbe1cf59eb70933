ccx=@BINARY@;
check() {
	problem='is missing or not executable' repair='Run ccx install';
	if [ -f "$ccx" ] && [ -x "$ccx" ]; then
		@LEAVE_IF_IDLE@;
		@RUN@;
		problem='is damaged or has crashed' repair='Run ccx install from a fresh copy of ccx';
	fi;
	printf '%s\n'
		"ccx: $ccx $problem, so the @HOOK@ checks did not run."
		"$repair to bring them back, or remove this hook with:"
		'    git config --remove-section hook.ccx-@HOOK@' >&2;
};
check
