package main

import "github.com/spf13/cobra"

func (c console) diagramCommand() *cobra.Command { return &cobra.Command{Use: "diagram", Hidden: true} }
