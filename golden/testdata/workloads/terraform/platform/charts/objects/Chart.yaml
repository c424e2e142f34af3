apiVersion: v2
name: objects
description: Installs the Kubernetes objects in its values, as they are.
version: 1.0.0
