package envaiclient

import (
	"cmp"
	"os"
	"strconv"
)

// Overrides holds the settings that win over their environment variable, even
// when they are empty. A nil field is read from the environment.
type Overrides struct {
	BaseURL   *string // ENVAI_BASE_URL
	APIKey    *string // ENVAI_API_KEY
	ProjectID *string // ENVAI_PROJECT_ID
	Email     *string // ENVAI_EMAIL
	Password  *string // ENVAI_PASSWORD
	AllowHTTP *bool   // ENVAI_ALLOW_HTTP
}

// ConfigFromEnv returns the default Config, filled in from the ENVAI_*
// variables and from overrides. A bad value gives a [*ConfigError].
func ConfigFromEnv(overrides Overrides) (Config, error) {
	config := Config{
		BaseURL:    overrideOrEnv(overrides.BaseURL, "ENVAI_BASE_URL"),
		APIKey:     overrideOrEnv(overrides.APIKey, "ENVAI_API_KEY"),
		ProjectID:  overrideOrEnv(overrides.ProjectID, "ENVAI_PROJECT_ID"),
		Email:      overrideOrEnv(overrides.Email, "ENVAI_EMAIL"),
		Password:   overrideOrEnv(overrides.Password, "ENVAI_PASSWORD"),
		Timeout:    DefaultTimeout,
		MaxRetries: DefaultMaxRetries,
	}
	// The variable was meant for the key in the environment, not for this one.
	if overrides.APIKey != nil && overrides.ProjectID == nil && readClaims(trimFileText(config.APIKey)).Owner != "" {
		config.ProjectID = ""
	}

	if overrides.AllowHTTP != nil {
		config.AllowHTTP = *overrides.AllowHTTP
		return config, nil
	}
	var err error
	if config.AllowHTTP, err = strconv.ParseBool(cmp.Or(os.Getenv("ENVAI_ALLOW_HTTP"), "false")); err != nil {
		return Config{}, &ConfigError{"allow_http", "comes from ENVAI_ALLOW_HTTP, which must be true or false"}
	}
	return config, nil
}

func overrideOrEnv(override *string, variable string) string {
	if override != nil {
		return *override
	}
	return os.Getenv(variable)
}
