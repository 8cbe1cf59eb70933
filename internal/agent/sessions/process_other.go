//go:build !linux && !darwin && !windows

package sessions

import "errors"

func inspect(int) (process, error) { return process{}, errors.ErrUnsupported }
