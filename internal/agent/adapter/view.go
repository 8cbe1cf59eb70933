package adapter

import (
	"bytes"
	"errors"

	"github.com/tailscale/hujson"

	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// View is a config root's files as they are now or, for self-protect, as they would be after one change.
type View struct {
	Target
	Root string
	File string // that has ccx's entries
	Env  host.Env

	changed string
	content []byte
}

// Read returns a file's content. One that does not exist is empty.
func (v View) Read(path string) ([]byte, error) {
	if v.changed != "" && disk.Same(disk.Resolve(path), v.changed) {
		return v.content, nil
	}
	data, err := disk.Read(path, disk.MaxText)
	if disk.Absent(err) {
		return nil, nil
	}
	return data, err
}

// Content is that of File. If that cannot be read, verify says so before a client's own checks run.
func (v View) Content() []byte {
	data, _ := v.Read(v.File)
	return data
}

// ReadJSON decodes a file that may have comments, as far as it fits T. It is for settings that count only if they can be read.
func ReadJSON[T any](v View, path string) (value T) {
	data, _ := v.Read(path)
	data, _, _ = jsonfile.Decode(data)
	if data, err := hujson.Standardize(bytes.Clone(data)); err == nil {
		_ = jsonfile.Unmarshal(data, &value)
	}
	return value
}

// Strictly decodes content for a client that takes nothing but plain JSON.
func Strictly[T any](content []byte) (value T, err error) {
	if _, encoding, _ := jsonfile.Decode(content); encoding != "" {
		return value, errors.New("it starts with a byte order mark")
	}
	if fault := jsonfile.Unmarshal(content, &value); fault != nil {
		return value, fault
	}
	return value, nil
}

// IsFalse reports whether a setting is there, and is false.
func IsFalse(setting *bool) bool { return setting != nil && !*setting }
