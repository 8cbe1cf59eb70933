package bash_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/text"
)

var (
	seed   = flag.Uint64("seed", 1, "of the random commands and inputs")
	trials = flag.Int("trials", 150, "for each program; a tenth of that under -short")
)

// grammar lists the choices for each <NAME>. It has forms that are not simulated too, which must come out as unknown.
var grammar = map[string][]string{
	"N":    {"1", "1", "2", "2", "3", "0", "12"},
	"TEXT": {"<LINE>", "<LINE>\n", "<LINE>\n<TEXT>", "<LINE>\n<TEXT>", "<LINE>\n<TEXT>"},
	"LINE": {"", "<BIT>", "<BIT><LINE>", "<BIT><BIT><LINE>"},
	"BIT":  {"a", "a", "b", "ab", "A", " ", " ", " ", "/", "/", ":", ":", "-", ".", "1", "\t", "a b", "<ODD>"},
	"ODD":  {"\r", "\r", "é", "é", `\`, "'", `"`, "+", "(", "$", "*", "\x00", "\xff", "\v"},

	"REGEX": {"<PIECES>", "<PIECES>", "^<PIECES>", "<PIECES>$", "^$", "<PIECES>|<PIECES>", `<PIECES>\|<PIECES>`},
	"PIECES": {
		"<PIECE>", "<PIECE>", "<PIECE>", "<PIECE>", "<PIECE>", "<PIECE><PIECES>", "<PIECE><PIECES>",
		"(<PIECES>)<REPEAT>", `\(<PIECES>\)<REPEAT>`, "<PIECE>(<PIECES>)<PIECE>",
	},
	"PIECE":  {"<ATOM><REPEAT>"},
	"REPEAT": {"", "", "", "", "", "", "*", "*", "+", "?", `\+`},
	"ATOM":   {"a", "a", "b", " ", ":", ".", ".", "[ab]", "[^a]", "[a-z]", "[[:space:]]", `\.`, "é", "-", "<EXOTIC>"},
	"EXOTIC": {`\w`, `\d`, `\b`, `[\.]`, "[(+]", "[]a]", "^", "$", "*", "a{2}", `\1`, `\\`, `\/`, "()", "[:a:]", `\$`, ")"},

	"head": {"<ENDS>", "<ENDS> -<N>", "<ENDS> -n <N>", "<ENDS> -n+<N>", "<ENDS> -n -<N>", "<ENDS> --lines=<N>", "<ENDS> -c <N>", "<ENDS> -z"},
	"ENDS": {"head", "tail"},
	"cut":  {"cut <CUT> -f<N>", "cut <CUT> -f <N>-", "cut <CUT> -f1,2"},
	"CUT":  {"", "-d' '", "-d/", "-d :", "-d :", "-s -d/", "-d ''"},
	"tr":   {"tr <CHAR> <CHAR>", "tr <CHAR> <CHAR>", "tr -d <CHAR>"},
	"CHAR": {"a", "/", "-", "' '", `'\n'`, `'\0'`, `'\t'`, "'['", "é", "a-z"},
	"grep": {"grep <GREP> <GREP> -- '<REGEX>'"},
	"GREP": {"", "", "", "-E", "-E", "-v", "-i", "-w", "-F", "-m<N>", "-x"},

	"sed":     {"sed <SED> '<SCRIPT>'", "sed <SED> '<SCRIPT>'", "sed <SED> '<SCRIPT>;<SCRIPT>'", "sed <SED> -e '<SCRIPT>' -e '<SCRIPT>'"},
	"SED":     {"", "", "-n", "-E", "-E", "-nE", "-z"},
	"SCRIPT":  {"<ADDRESS>d", "<ADDRESS>p", "<ADDRESS>q", "<ADDRESS>s/<REGEX>/<WITH>/<FLAGS>", "s/<REGEX>/<WITH>/<FLAGS>", "s|<REGEX>|<WITH>|"},
	"ADDRESS": {"", "", "<N>", "$", "/<REGEX>/", "<N>!", "/<REGEX>/ !", "1,2"},
	"WITH":    {"", "", "x", "[&]", `\1`, `\1-\2`, `\n`, "$1", `\&`, `\/`, `\U&`},
	"FLAGS":   {"", "", "g", "g", "p", "gp", "I", "2"},

	"awk":   {"awk <AWK> '<WHEN>{print <VALUE>}'", "awk <AWK> '<WHEN> { print <VALUE>; exit }'"},
	"AWK":   {"", "", "", "-F/", "-F:", "-F.", "-F' '", "-Fab"},
	"WHEN":  {"", "", "NR==<N>", "NR > <N>", "/<REGEX>/", `$<N>=="a"`, `$<N> == ""`, "NR==1\n"},
	"VALUE": {"$<N>", "$<N>", "substr($0,<N>)", "$NF"},

	"read": {
		`while <IFS> read <READ> x; do printf '[%s]' "$x"; done; printf '[%s]' "$x"`,
		`while <IFS> read <READ> x y; do printf '[%s]' "$x" "$y"; done`,
		`<IFS> read <READ> x y z; printf '[%s]' "$x" "$y" "$z"; cat`,
		`<IFS> read <READ>; printf '[%s]' "$REPLY"`,
		`<IFS> read <READ> -a x; for y in "${x[@]}"; do printf '[%s]' "$y"; done`,
	},
	"IFS":     {"", "", "IFS=", "IFS=:", "IFS=': '", "IFS=/:", `IFS=$'\t'`, `IFS=$'\r'`},
	"READ":    {"", "-r", "-r", "-r", "-r -d ''", "-r -d /", "-n 2"},
	"mapfile": {`mapfile <MAPFILE> x; for y in "${x[@]}"; do printf '[%s]' "$y"; done`},
	"MAPFILE": {"-t", "-t", "", "-d ''", "-t -d /", "-t -s 1"},
	"xargs":   {"xargs <XARGS> printf '[%s]'", "xargs <XARGS> echo =", "xargs <SPLIT> -I{} printf '[%s]' {}"},
	"XARGS":   {"<SPLIT>", "<SPLIT> -r", "<SPLIT> -n1", "<SPLIT> -n 2", "<SPLIT> -L1", "-E a"},
	"SPLIT":   {"", "", "", "-0", `-d '\n'`, "-d /"},

	"print":   {"printf '<FORMAT><FORMAT>' '<ESCAPED>' '' b", "printf '<FORMAT>'", "echo <ECHO> '<ESCAPED>' '<ESCAPED>'"},
	"FORMAT":  {"%s", `%s\n`, "%b", "%%", "%d", "%3s", "<ESCAPED>", "<ESCAPED>%s"},
	"ESCAPED": {"", "a", " a", `\n`, `\n\n`, `\r\n`, `\t`, `\\`, `\0`, `\c`, `\101`, `\0101`, `\x41`, `\u00e9`, `\"`, `\z`, `\`, "a<ESCAPED>b"},
	"ECHO":    {"", "-n", "-e", "-e", "-ne", "-eE", "--"},
	"split":   {`x=$(cat); set -f; <IFS>; printf '[%s]' $x`, `set -f; <IFS>; printf '[%s]' $(cat)`},
	"paths":   {`read -r x; dirname -- "$x"`, `read -r x; basename -- "$x"`, `read -r x; basename -- "$x" b`},
	"pipeline": {
		"<head> | <head>", "<grep> | <cut>", `echo "$(<head>)"`, "{ <head>; cat; }", `tr '\n' '\0' | xargs -0 printf '[%s]'`,
		`for x in $(<head> | tr '*' a); do printf '[%s]' "$x"; done`,
	},
}

var nonterminal = regexp.MustCompile(`<\w+>`)

func generate(random *rand.Rand, name string) string {
	choices := grammar[name]
	return nonterminal.ReplaceAllStringFunc(choices[random.IntN(len(choices))], func(inner string) string {
		return generate(random, strings.Trim(inner, "<>"))
	})
}

func TestOutputIsWhatTheRealProgramsPrintOrUnknown(t *testing.T) {
	t.Parallel()
	count := *trials
	if testing.Short() {
		count /= 10
	}
	for i, program := range strings.Fields("head cut tr grep sed awk read mapfile xargs print split paths pipeline") {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			compareWithBash(t, rand.New(rand.NewPCG(*seed, uint64(i))), program, count)
		})
	}
}

func compareWithBash(t *testing.T, random *rand.Rand, program string, count int) {
	t.Helper()
	type trial struct{ command, input, locale, got string }
	s := testenv.New(t)
	var known []trial
	var script strings.Builder
	for range count {
		c := trial{command: generate(random, program), input: generate(random, "TEXT"), locale: []string{"C", "C.UTF-8"}[random.IntN(2)]}
		launch := bash.Launch{Dir: argv.Word(s.Root), Stdin: argv.Fixed(argv.Word(c.input))}
		got := bash.NewSimulator(s.Env).Exec(launch, "bash", "-c", argv.Word(c.command)).Stdout.Read()
		if !got.Known() {
			continue
		}
		if err := os.WriteFile(s.Path(fmt.Sprint("in", len(known))), []byte(c.input), 0o600); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&script, "(export LC_ALL=%s; eval %s) <in%d 2>/dev/null; printf '\\1'\n", c.locale, text.POSIX(c.command), len(known))
		c.got = string(got)
		known = append(known, c)
	}
	t.Logf("%d of %d outputs are known", len(known), count)
	if len(known) < count/10 {
		t.Fatal("that is too few to show anything")
	}
	outputs := strings.Split(s.Exec(s.Root, []byte(script.String()), "bash").Stdout, "\x01")
	if len(outputs) != len(known)+1 {
		t.Fatalf("bash ran %d of %d commands", len(outputs)-1, len(known))
	}
	for i, c := range known {
		if c.got != outputs[i] {
			t.Errorf("LC_ALL=%s %s of %q: got %q, want %q", c.locale, c.command, c.input, c.got, outputs[i])
		}
	}
}
