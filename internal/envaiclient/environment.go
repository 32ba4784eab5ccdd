package envaiclient

import (
	"cmp"
	"errors"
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
// variables and from overrides.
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
	// ENVAI_PROJECT_ID belongs with ENVAI_API_KEY. Ignore it when the configured key names its own project.
	if overrides.APIKey != nil && overrides.ProjectID == nil && readTokenClaims(trimFileText(config.APIKey)).Owner != "" {
		config.ProjectID = ""
	}

	var err error
	if config.ReportOnly, err = envFlag("ENVAI_REPORT_ONLY"); err != nil {
		return Config{}, errors.New("ENVAI_REPORT_ONLY must be true or false")
	}
	if overrides.AllowHTTP != nil {
		config.AllowHTTP = *overrides.AllowHTTP
	} else if config.AllowHTTP, err = envFlag("ENVAI_ALLOW_HTTP"); err != nil {
		return Config{}, &ConfigError{"allow_http", "comes from ENVAI_ALLOW_HTTP, which must be true or false"}
	}
	return config, nil
}

func envFlag(variable string) (bool, error) {
	return strconv.ParseBool(cmp.Or(os.Getenv(variable), "false"))
}

func overrideOrEnv(override *string, variable string) string {
	if override != nil {
		return *override
	}
	return os.Getenv(variable)
}
