package agent

import (
	"encoding/json"
	"fmt"
	"io"

	"ccx/internal/sys/jsonfile"
)

// ReadPayload decodes a hook's stdin as far as it can, and returns its JSON.
func ReadPayload[T any](stdin io.Reader, payload *T) ([]byte, error) {
	const largest = 64 << 20
	data, err := io.ReadAll(io.LimitReader(stdin, largest+1))
	if err != nil {
		return nil, err
	}
	if len(data) > largest {
		return nil, fmt.Errorf("the payload is larger than %d MiB", largest>>20)
	}
	if data, _, err = jsonfile.Decode(data); err == nil {
		err = json.Unmarshal(data, payload)
	}
	if err != nil {
		return nil, fmt.Errorf("the payload is unreadable: %w", err)
	}
	return data, nil
}
