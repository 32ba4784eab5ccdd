package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

// closeTime bounds the clean-ups that are left at the end, and the sign-out.
const closeTime = 10 * time.Second

// withClient runs work with a client that the ENVAI_* variables configure, and then closes it.
func withClient(ctx context.Context, work func(*envaiclient.Client) error) error {
	client, err := newClient()
	if invalid, ok := errors.AsType[*envaiclient.ConfigError](err); ok {
		return fmt.Errorf("%w\nenvai-tf reads %s from the environment variable %s", err, invalid.Field, variableFor(invalid.Field))
	}
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTime)
		defer cancel()
		_ = client.Close(ctx) // a session or a temporary key that is left over expires by itself
	}()
	return work(client)
}

func newClient() (*envaiclient.Client, error) {
	config, err := envaiclient.ConfigFromEnv(envaiclient.Overrides{})
	if err != nil {
		return nil, err
	}
	config.UserAgent = "envai-tf/" + version
	return envaiclient.New(config)
}

// variableFor returns the environment variable that stands for an argument of the provider.
func variableFor(argument string) string {
	if argument == "login" {
		return "ENVAI_EMAIL, with ENVAI_PASSWORD"
	}
	return "ENVAI_" + strings.ToUpper(argument)
}
