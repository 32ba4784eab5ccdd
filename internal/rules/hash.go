package rules

import (
	"crypto/sha256"
	"encoding/base64"
)

// HashJSON returns a short hash that is equal for decoded values that are the SameJSON.
func HashJSON(value any) string {
	encoded, _ := EncodeJSON(CanonicalJSON(value)) // it is decoded JSON
	sum := sha256.Sum256(encoded)
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}
