<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.retrofuse</groupId>
    <artifactId>retrofuse-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>retrofuse-client-tests</artifactId>
  <name>Retrofuse client tests</name>
  <description>Each preset on the oldest and the newest version of its library, against a real server.</description>

  <properties>
    <!-- One JVM runs the tests side by side, so that each server starts once. -->
    <integration.forks>1</integration.forks>
  </properties>

  <!-- No client library belongs here. A test names the one that its app needs. -->
  <dependencies>
    <dependency>
      <groupId>dev.retrofuse</groupId>
      <artifactId>retrofuse-agent</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jboss.shrinkwrap.resolver</groupId>
      <artifactId>shrinkwrap-resolver-impl-maven</artifactId>
      <version>3.3.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The tests resolve their libraries as this build does. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dorg.apache.maven.offline=${settings.offline}</argLine>
          <systemPropertyVariables>
            <maven.repo.local>${settings.localRepository}</maven.repo.local>
            <org.apache.maven.user-settings>${session.request.userSettingsFile.path}</org.apache.maven.user-settings>
            <org.apache.maven.global-settings>${session.request.globalSettingsFile.path}</org.apache.maven.global-settings>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
