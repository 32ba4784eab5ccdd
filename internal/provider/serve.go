package provider

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"
)

const (
	// shutdownMethod is the call by which Terraform tells a plugin to exit.
	shutdownMethod = "/plugin.GRPCController/Shutdown"
	// maxMessageBytes is what tf6server.Serve allows.
	maxMessageBytes = 256 << 20
)

// handshake is fixed by version 6 of the plugin protocol.
var handshake = plugin.HandshakeConfig{
	ProtocolVersion:  6,
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// Serve replaces tf6server.Serve, because this provider must clean up on every exit. It
// returns when Terraform has finished with the provider, or has died.
//
// Terraform does not close ephemeral resources when a run fails, and it kills a provider two
// seconds after the provider answers the shutdown call. So the provider cleans up before it
// answers, and tf6server.Serve has no hook for that.
func (p *Provider) Serve(server func() tfprotov6.ProviderServer) {
	ctx := context.Background()
	defer p.Close(ctx)
	p.handleSignals(ctx)
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         plugin.PluginSet{"provider": &tf6server.GRPCProviderPlugin{Name: Address, GRPCProvider: server}},
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			var grpcServer *grpc.Server
			grpcServer = grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(maxMessageBytes), grpc.MaxSendMsgSize(maxMessageBytes),
				grpc.UnaryInterceptor(p.closeBeforeShutdown),
				grpc.StatsHandler(onDisconnect(func() { go grpcServer.Stop() })),
			)...)
			return grpcServer
		},
	})
}

func (p *Provider) closeBeforeShutdown(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	if info.FullMethod == shutdownMethod {
		p.Close(context.WithoutCancel(ctx))
	}
	return handler(ctx, req)
}

// handleSignals acts on the signals that a terminal or a CI runner sends to
// the whole process group. OpenTofu does not always pass them on as a stop.
func (p *Provider) handleSignals(ctx context.Context) {
	// These signals arrive when Terraform dies, and the provider must survive them to clean up.
	// signal.Ignore is not used, because the commands that the provider runs would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for received := range signals {
			if received == syscall.SIGTERM {
				go p.terminate(ctx)
			} else {
				p.stop(ctx)
			}
		}
	}()
}

// onDisconnect is called when Terraform's one connection to the provider ends.
type onDisconnect func()

func (f onDisconnect) HandleConn(_ context.Context, event stats.ConnStats) {
	if _, ended := event.(*stats.ConnEnd); ended {
		f()
	}
}

func (onDisconnect) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context { return ctx }
func (onDisconnect) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context   { return ctx }
func (onDisconnect) HandleRPC(context.Context, stats.RPCStats)                         {}
