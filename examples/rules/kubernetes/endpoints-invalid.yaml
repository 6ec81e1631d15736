--- # error: A hostname
apiVersion: v1
kind: Endpoints
metadata: {name: db, namespace: shop}
subsets:
  - addresses: [{ip: db.example.com}]
    ports: [{port: 5432}]
--- # passes: An address
apiVersion: v1
kind: Endpoints
metadata: {name: db, namespace: shop}
subsets:
  - addresses: [{ip: 192.0.2.7}]
    ports: [{port: 5432}]
--- # error: The loopback address
apiVersion: v1
kind: Endpoints
metadata: {name: db, namespace: shop}
subsets:
  - addresses: [{ip: 127.0.0.1}]
    ports: [{port: 5432}]
--- # error: Two ports without names
apiVersion: v1
kind: Endpoints
metadata: {name: db, namespace: shop}
subsets:
  - addresses: [{ip: 192.0.2.7}]
    ports: [{port: 80}, {port: 443}]
