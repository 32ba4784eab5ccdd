package rules

import "regexp"

var credentialName = regexp.MustCompile(`(?i)(key|token|secret|auth|authorization|authentication|password|credential|cookie|jwt|signature)s?($|[^a-z])`)

// NamesCredential reports whether a header or an environment variable is named like one that
// holds a credential, such as X-Api-Key or CF-Access-Client-Secret.
func NamesCredential(name string) bool { return credentialName.MatchString(name) }
