//go:build interop

package packages

import (
	"debug/buildinfo"
	"debug/elf"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

func TestPackages(t *testing.T) {
	w := newWorkshop(t)
	newer := w.dist(t, "cd src", "VERSION=99.0.0-rc.1")
	current := w.dist(t, "cd src", "")
	if newer.version != "99.0.0-rc.1" {
		t.Fatalf("VERSION gave the version %s", newer.version)
	}
	t.Run("checksums", current.testChecksums)
	t.Run("reproducible", func(t *testing.T) { w.testReproducible(t, current) })
	t.Run("static", func(t *testing.T) { w.testStatic(t, current) })
	t.Run("archive", current.testArchive)
	t.Run("deb", current.testDeb)
	t.Run("go install", func(t *testing.T) { w.testGoInstall(t, current.version) })
	t.Run("upgrade", func(t *testing.T) { testUpgrade(t, current, newer) })
}

func (r release) testChecksums(t *testing.T) {
	t.Parallel()
	s := testenv.New(t).With("DIST="+r.dir, "SUMS="+r.checksums())
	archive, deb := filepath.Base(r.archive()), filepath.Base(r.deb())
	wantLines(t, s.Sh(t, `ls "$DIST"`), archive, deb, filepath.Base(r.checksums()))
	wantLines(t, s.Sh(t, `cd "$DIST"; sha256sum --strict --check "$SUMS"`), archive+": OK", deb+": OK")
}

// testReproducible builds later, in another folder, with another umask, time zone and line ends, and with a tag and a remote.
func (w workshop) testReproducible(t *testing.T, first release) {
	t.Helper()
	t.Parallel()
	second := w.dist(t, `umask 077; export TZ=America/Lima; git clone -q -c core.autocrlf=true src 'some where/else'; cd 'some where/else'; git tag v7.0.0`, "")
	w.With("A="+first.dir, "B="+second.dir).Sh(t, `diff -r "$A" "$B"`)
}

func (w workshop) testStatic(t *testing.T, r release) {
	t.Helper()
	t.Parallel()
	s, binary := r.unpack(t)
	s.With("A="+binary, "B="+w.Path("src/bin/ccx")).Sh(t, `cmp "$A" "$B"`) // task build makes the same
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC }) {
		t.Error("the binary is linked dynamically")
	}
	if file.Section(".symtab") != nil {
		t.Error("the binary is not stripped")
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	for _, setting := range []string{"CGO_ENABLED=0", "-trimpath=true", "-tags=urfave_cli_no_docs"} {
		if !strings.Contains(info.String(), setting) {
			t.Errorf("the binary was built without %s:\n%s", setting, info)
		}
	}
}

// unpack extracts the archive on a new machine, and puts its folder on PATH.
func (r release) unpack(t *testing.T) (s testenv.Sandbox, binary string) {
	t.Helper()
	place := disk.Resolve(t.TempDir())
	dir := filepath.Join(place, "ccx_"+r.version+"_"+target)
	s = testenv.New(t, dir).With("PACKAGE=" + dir)
	s.With("ARCHIVE="+r.archive(), "PLACE="+place).Sh(t, `tar -xpzf "$ARCHIVE" -C "$PLACE"`)
	return s, filepath.Join(dir, "ccx")
}

func (r release) testArchive(t *testing.T) {
	t.Parallel()
	s, _ := r.unpack(t)
	wantFiles(t, s, ".", "ccx", map[string]string{
		"completions/ccx.bash": "completion bash", "completions/_ccx": "completion zsh", "completions/ccx.fish": "completion fish",
		"completions/ccx.ps1": "completion powershell", "man/ccx.1": "man", "ccx.schema.json": "schema",
	})
	doesItsJob(t, s)
}

func (r release) testDeb(t *testing.T) {
	t.Parallel()
	s := debian(t, "1:2.30.2-1").With("DEB=" + r.deb())
	wantLines(t, s.Sh(t, `dpkg-deb --field "$DEB" Package Version Architecture Depends`),
		"Package: ccx", "Version: "+strings.Replace(r.version, "-", "~", 1), "Architecture: "+runtime.GOARCH, "Depends: git (>= 1:2.31)")
	if control := s.Sh(t, `dpkg-deb --ctrl-tarfile "$DEB" | tar -t`); strings.Contains(control, "/p") { // preinst, postinst, prerm, postrm
		t.Errorf("the package has maintainer scripts:\n%s", control)
	}
	if got := s.Try(dpkg + `--install "$DEB"`); got.Exit == 0 || !strings.Contains(got.Stderr, "depends on git") {
		t.Errorf("with too old a git: %s", got)
	}

	s = debian(t, oldestGit).With("DEB=" + r.deb())
	s.Sh(t, dpkg+`--install "$DEB"`)
	wantFiles(t, s, "share/doc/ccx", "bin/ccx", map[string]string{
		"share/bash-completion/completions/ccx": "completion bash", "share/zsh/vendor-completions/_ccx": "completion zsh",
		"share/fish/vendor_completions.d/ccx.fish": "completion fish", "share/ccx/ccx.ps1": "completion powershell",
		"share/man/man1/ccx.1.gz": "man", "share/ccx/ccx.schema.json": "schema",
	})
	doesItsJob(t, s)
	s.Sh(t, dpkg+`--purge ccx; test ! -e "$PACKAGE"`)
}

func (w workshop) testGoInstall(t *testing.T, version string) {
	t.Helper()
	t.Parallel()
	bin := disk.Resolve(t.TempDir())
	w.With("GOBIN="+bin).Sh(t, `git clone -q "file://$WORK/src" clone; cd clone; go install ./cmd/ccx; cd ..; rm -rf clone`)
	s := testenv.New(t, bin)
	wantLines(t, s.Sh(t, "ccx --version"), "ccx version "+version) // which shows that dist took its default from the source
	doesItsJob(t, s)
}

func testUpgrade(t *testing.T, current, newer release) {
	t.Helper()
	t.Parallel()
	s := debian(t, oldestGit).With("OLD="+current.deb(), "NEW="+newer.deb())
	s.Sh(t, dpkg+`--install "$OLD"`)
	uninstall := govern(t, s)

	s.Sh(t, dpkg+`--install "$NEW"`)
	wantGuards(t, s, current.version)
	if r := s.Try("ccx verify"); r.Exit != 1 || !strings.Contains(r.Stdout, "stale: the hooks still run ccx "+current.version) {
		t.Errorf("verify after the upgrade: %s", r)
	}
	s.Sh(t, "ccx install; ccx verify; ccx doctor")
	wantGuards(t, s, newer.version)

	s.Sh(t, dpkg+`--remove ccx; test ! -e "$PACKAGE"`)
	wantGuards(t, s, newer.version)
	uninstall("home/.local/share/ccx/bin/ccx")
}
