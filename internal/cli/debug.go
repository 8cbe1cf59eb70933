package cli

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
)

// debugVariable turns the debug log on: 1 for stderr, or a file's absolute path, since a client hides its hooks' stderr.
const debugVariable = "CCX_DEBUG"

// startDebugLog returns what ends it. A log that cannot be opened must not change what a hook does, so stderr stands in.
func (a app) startDebugLog() (stop func()) {
	out, stop := a.Stderr, func() {}
	switch value := a.Env.Get(debugVariable); {
	case value == "" || value == "0":
		return stop
	case filepath.IsAbs(value):
		if file, err := os.OpenFile(value, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
			out, stop = file, func() { _ = file.Close() }
		} else {
			a.warn("the debug log goes to stderr: " + err.Error())
		}
	}
	slog.SetDefault(debugLogger(out))
	return stop
}

func debugLogger(out io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: slog.LevelDebug})).With("pid", os.Getpid())
}
