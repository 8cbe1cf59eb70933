package policy

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccx/internal/git/repo"
	"ccx/internal/sys/jsonfile"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, can override it
	os.Exit(m.Run())
}

func TestAPolicyReadsTheSameHoweverItIsSaved(t *testing.T) {
	clone := repo.Clone{Primary: t.TempDir()}
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
		tokens := strings.Fields("{ " + pick("", `"protectedRefs" : [ "old" , "older" ] ,`, `"big" : 1e400 ,`) +
			pick(` "protectedRefs"`, ` "protected\u0052efs"`) + ` : [ ` + pick(`"é/*"`, `"\u00e9\/*"`) + " ] }")
		var text strings.Builder
		for _, token := range tokens {
			text.WriteString(token + pick("", " ", "\n", "\r\n\t"))
		}
		data := jsonfile.Encoding(pick("", "\xef\xbb\xbf", "\xff\xfe")).Encode([]byte(text.String()))
		if err := os.WriteFile(filepath.Join(clone.Primary, FileName), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(clone, nil); err != nil || !slices.Equal(got.ProtectedRefs, []string{"é/*"}) {
			t.Fatalf("%q gives %q, %v", data, got.ProtectedRefs, err)
		}
	})
}

func TestABlankPolicyIsTheDefaults(t *testing.T) {
	clone := repo.Clone{Primary: t.TempDir()}
	for _, content := range []string{"", "\r\n", "\xef\xbb\xbf"} {
		if err := os.WriteFile(filepath.Join(clone.Primary, FileName), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(clone, nil); err != nil || !got.Protects("refs/heads/main", nil) {
			t.Errorf("%q gives %+v, %v", content, got, err)
		}
	}
}
