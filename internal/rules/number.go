package rules

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// MaxNumberLength is the most characters in one JSON number, and also its
// largest exponent. Terraform writes any double in fewer.
const MaxNumberLength = 1000

// CheckNumber refuses a number that a double cannot hold, which is how the
// server stores it. That also makes exact arithmetic on it cheap: the schema
// library crashes on 1e-9999999, and takes seconds over 1e-999999.
func CheckNumber(number json.Number) error {
	text := number.String()
	if len(text) > MaxNumberLength {
		return fmt.Errorf("the number %.20s... has more than %d characters", text, MaxNumberLength)
	}
	value, err := number.Float64()
	if err != nil {
		return fmt.Errorf("the number %.40s is too large for the server to store", text)
	}
	digits, exponent, hasExponent := strings.Cut(strings.ToLower(text), "e")
	if value == 0 && strings.ContainsAny(digits, "123456789") {
		return fmt.Errorf("the number %.40s is too close to zero for the server to store", text)
	}
	if power, err := strconv.Atoi(exponent); hasExponent && (err != nil || power > MaxNumberLength || power < -MaxNumberLength) {
		return fmt.Errorf("the number %.40s has an exponent beyond %d", text, MaxNumberLength)
	}
	return nil
}
