apiVersion: v2
name: quorate
description: A Quorate cluster, which serves ZooKeeper's clients and is rolled and scaled without losing its quorum
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
