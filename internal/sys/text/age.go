package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ParseAge reads a length of time such as 90m, 12h, 7d, 2w or 1d12h.
func ParseAge(s string) (age time.Duration, ok bool) {
	// Go's durations stop at hours.
	inHours := regexp.MustCompile(`[\d.]+[dw]`).ReplaceAllStringFunc(s, func(part string) string {
		n, err := strconv.ParseFloat(part[:len(part)-1], 64)
		if err != nil {
			return part
		}
		if strings.HasSuffix(part, "w") {
			n *= 7
		}
		return fmt.Sprintf("%fh", n*24)
	})
	age, err := time.ParseDuration(inHours)
	return age, err == nil && age >= 0
}

// Age writes a length of time in the largest unit that fits it exactly.
func Age(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age == day:
		return "a day"
	case age%day == 0:
		return Count(int(age/day), "day", "days")
	case age%time.Hour == 0:
		return Count(int(age/time.Hour), "hour", "hours")
	case age%time.Minute == 0:
		return Count(int(age/time.Minute), "minute", "minutes")
	}
	return age.String()
}
