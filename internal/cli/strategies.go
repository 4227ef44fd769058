package cli

import "github.com/spf13/cobra"

func strategiesCommand() *cobra.Command { return &cobra.Command{Use: "strategies", Hidden: true} }
