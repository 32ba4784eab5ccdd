package main

import (
	"context"
	"os"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

const signOutTime = 5 * time.Second

// withClient runs work with a client that the ENVAI_* variables configure, and then closes it.
func withClient(ctx context.Context, work func(*envaiclient.Client) error) error {
	client, err := envaiclient.New(envaiclient.Config{
		BaseURL:    os.Getenv("ENVAI_BASE_URL"),
		APIKey:     os.Getenv("ENVAI_API_KEY"),
		MaxRetries: envaiclient.DefaultMaxRetries,
		UserAgent:  "envai-tf/" + version,
	})
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), signOutTime)
		defer cancel()
		_ = client.Close(ctx) // a session that is left open expires by itself
	}()
	return work(client)
}
