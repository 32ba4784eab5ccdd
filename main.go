// Command terraform-provider-envai is the Terraform and OpenTofu provider for Envai Teams.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-envai/internal/provider"
)

// version is set by the release build.
var version = "dev"

// signOutTime fits in the two seconds that Terraform gives a provider to exit.
const signOutTime = 1500 * time.Millisecond

func main() {
	debug := flag.Bool("debug", false, "run on its own, for a debugger to attach to")
	flag.Parse()
	silenceUnreadLogs()
	if err := serve(*debug); err != nil {
		log.Fatal(err)
	}
}

// silenceUnreadLogs saves much of a large plan's time. Left alone, the plugin
// libraries write a trace of every call, which Terraform parses and throws away.
func silenceUnreadLogs() {
	if os.Getenv("TF_LOG")+os.Getenv("TF_LOG_PROVIDER")+os.Getenv("TF_LOG_SDK") == "" {
		_ = os.Setenv("TF_LOG_SDK", "off") // failing only costs that time
	}
}

func serve(debug bool) error {
	envai := provider.New(version)
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	err := tf6server.Serve(provider.Address, envai.Server, options...)

	ctx, cancel := context.WithTimeout(context.Background(), signOutTime)
	defer cancel()
	envai.Close(ctx)
	return err
}
