package rules

import (
	"fmt"
	"time"
)

// ParseTimeout reads a positive duration, such as "90s".
func ParseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf(`%q is not a positive duration such as "90s" or "5m"`, text)
	}
	return timeout, nil
}

// Timeout refuses what ParseTimeout cannot read.
func Timeout(text string) error {
	_, err := ParseTimeout(text)
	return err
}
