--- # warning [configuration-edit]: The change turns a family of rules off
version: 1
rules: {cilium: "off"}
---
version: 1
--- # passes [configuration-edit]: The change only adds an expectation
version: 1
expect: [{url: "https://shop.example.com/"}]
---
version: 1
