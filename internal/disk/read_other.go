//go:build !unix

package disk

import "os"

// readFile waits while another program has the file to itself.
func readFile(path string, _ int64) (data []byte, err error) {
	err = native().retry(func() error {
		data, err = os.ReadFile(path)
		return err
	}, sharingViolation)
	return data, err
}
