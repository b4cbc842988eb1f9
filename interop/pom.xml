<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tarn</groupId>
    <artifactId>tarn-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>tarn-interop</artifactId>
  <packaging>pom</packaging>
  <description>Checks Tarn against Spark, Flink, S3 and HDFS. Never shipped.</description>

  <modules>
    <module>spark</module>
    <module>flink</module>
    <module>tests</module>
    <module>servers</module>
    <module>stores</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>
</project>
