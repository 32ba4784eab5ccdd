package rules

import "time"

// The lifetimes (windows) that an API key can be created with.
const (
	DefaultKeyWindow = "30d"
	KeyNeverExpires  = "never"
)

// KeyWindows lists every window, shortest first.
var KeyWindows = []string{"1h", "30d", "90d", "1y", KeyNeverExpires}

// KeyLifetimes gives the length of each window that ends.
var KeyLifetimes = map[string]time.Duration{
	"1h":  time.Hour,
	"30d": 30 * 24 * time.Hour,
	"90d": 90 * 24 * time.Hour,
	"1y":  365 * 24 * time.Hour,
}

// KeyScopes lists every scope. A key has them all by default.
var KeyScopes = []string{"completions:write"}

// KeyWindowOf infers the window that a key was made with: the API returns only dates.
func KeyWindowOf(created time.Time, expires *time.Time) string {
	if expires == nil {
		return KeyNeverExpires
	}
	lifetime, nearest := expires.Sub(created), DefaultKeyWindow
	for window, length := range KeyLifetimes {
		if (lifetime - length).Abs() < (lifetime - KeyLifetimes[nearest]).Abs() {
			nearest = window
		}
	}
	return nearest
}
