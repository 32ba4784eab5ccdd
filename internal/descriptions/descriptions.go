// Package descriptions holds the schema descriptions that a resource shares with its
// data sources or its ephemeral resource. Each says what an attribute means. A resource
// appends what matters only when writing it, such as a limit or a default.
package descriptions

import (
	"fmt"
	"strings"
)

// MaxLength returns a sentence to append that states a limit in characters.
func MaxLength(limit int) string { return fmt.Sprintf(" At most %d characters.", limit) }

// CodeList formats values as Markdown code, separated by commas.
func CodeList(values []string) string { return "`" + strings.Join(values, "`, `") + "`" }

// These sentences are appended to descriptions of several types.
const (
	NeedsLogin      = " It needs the provider's `login`."
	NeedsAdminLogin = " It needs the provider's `login`, for an admin of the company."
	NeedsCurrentAPI = " The older API (without projects) does not support it."
	DefaultProject  = " The default is the provider's project. Any other project needs the provider's `login`. Null on the older API (without projects)."
)
