<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.retrofuse</groupId>
    <artifactId>retrofuse-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>retrofuse-agent</artifactId>
  <name>Retrofuse agent</name>
  <description>The Java agent and its command line, in one file.</description>

  <properties>
    <shaded>dev.retrofuse.shaded</shaded>
    <notices>${project.build.directory}/parts/notices</notices>
    <jackson.version>2.23.0</jackson.version>
  </properties>

  <dependencies>
    <!-- Packed into the jar, so optional: whoever depends on the agent needs none of them. -->
    <dependency>
      <groupId>dev.retrofuse</groupId>
      <artifactId>retrofuse-api</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>1.18.17</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
      <version>${jackson.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>1.18.17</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>6.0.0</version>
      <optional>true</optional>
      <!-- For its JSON commands and its pools. The fleet uses neither. -->
      <exclusions>
        <exclusion>
          <groupId>com.google.code.gson</groupId>
          <artifactId>gson</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.json</groupId>
          <artifactId>json</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-pool2</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Its provider is our own LogProvider. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.20</version>
      <optional>true</optional>
    </dependency>

    <!-- These come from the app. The adapters in guard/async and telemetry are compiled against them. -->
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <version>1.68.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>1.15.12</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>3.7.19</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.reactivex.rxjava3</groupId>
      <artifactId>rxjava</artifactId>
      <version>3.1.12</version>
      <scope>provided</scope>
    </dependency>
    <!-- The last line for Java 8, which has no Flow. -->
    <dependency>
      <groupId>io.smallrye.reactive</groupId>
      <artifactId>mutiny</artifactId>
      <version>1.9.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-api</artifactId>
      <version>1.85.1</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>

    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>context-propagation</artifactId>
      <version>1.1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>5.5.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>2.0.8</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-loader-tools</artifactId>
      <version>3.5.16</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>retrofuse-agent</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../config/presets</directory>
        <targetPath>dev/retrofuse/agent/config/presets</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The last build's finished jar lies in this very place. -->
          <forceCreation>true</forceCreation>
        </configuration>
        <executions>
          <!-- For the stress tests and benchmarks that reach inside. With a launcher in it, it would shadow the agent. -->
          <execution>
            <id>internals</id>
            <phase>process-classes</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>internals</classifier>
              <excludes>
                <exclude>dev/retrofuse/agent/boot/**</exclude>
              </excludes>
            </configuration>
          </execution>
          <!-- The other modules' tests start their JVMs with the same tools. -->
          <execution>
            <id>test-tools</id>
            <phase>test-compile</phase>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Even with maven.test.skip, since Maven still resolves it for those modules. -->
              <skip>false</skip>
              <includes>
                <include>dev/retrofuse/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Relocation also renames the system properties that the libraries read, so an app's cannot steer ours. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/parts/shaded.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <!-- The one package that every class loader is sure to lend. javac refuses sources in it. -->
                <relocation>
                  <pattern>dev.retrofuse.agent.bridge.</pattern>
                  <shadedPattern>java.lang.Retrofuse</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.bytebuddy</pattern>
                  <shadedPattern>${shaded}.bytebuddy</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>${shaded}.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.yaml.snakeyaml</pattern>
                  <shadedPattern>${shaded}.snakeyaml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>${shaded}.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.prometheus</pattern>
                  <shadedPattern>${shaded}.prometheus</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>redis.clients</pattern>
                  <shadedPattern>${shaded}.redis</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j</pattern>
                  <shadedPattern>${shaded}.slf4j</shadedPattern>
                </relocation>
                <!-- Its system properties, such as slf4j.provider, do not start with its package. -->
                <relocation>
                  <pattern>slf4j.</pattern>
                  <shadedPattern>${shaded}.slf4j.</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <!-- The licences come back below, in a folder for each library. -->
                    <exclude>META-INF/**</exclude>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The same scopes as the shade plugin packs. -->
      <plugin>
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>makeBom</goal>
            </goals>
            <configuration>
              <projectType>application</projectType>
              <includeProvidedScope>false</includeProvidedScope>
              <includeSystemScope>false</includeSystemScope>
              <outputDirectory>${notices}</outputDirectory>
              <outputName>retrofuse-agent.cdx</outputName>
              <skipAttach>true</skipAttach>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>licenses</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>${project.groupId}</excludeGroupIds>
              <includes>META-INF/*LICENSE*,META-INF/*NOTICE*,META-INF/licenses/*</includes>
              <outputDirectory>${notices}/unpacked</outputDirectory>
              <markersDirectory>${notices}/markers</markersDirectory>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
              <stripVersion>true</stripVersion>
              <stripType>true</stripType>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <dependencies>
          <dependency>
            <groupId>org.ow2.asm</groupId>
            <artifactId>asm-commons</artifactId>
            <version>9.9.1</version>
          </dependency>
        </dependencies>
        <executions>
          <!-- A class loader cannot list a folder, so the agent reads the presets' names from an index. -->
          <execution>
            <id>preset-index</id>
            <phase>process-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <pathconvert property="presets" pathsep=" ">
                  <fileset dir="${project.basedir}/../config/presets" includes="*.yaml"/>
                  <chainedmapper>
                    <flattenmapper/>
                    <globmapper from="*.yaml" to="*"/>
                  </chainedmapper>
                </pathconvert>
                <echo file="${project.build.outputDirectory}/dev/retrofuse/agent/config/presets/index"
                      message="${presets}"/>
              </target>
            </configuration>
          </execution>
          <!-- Or a library that has gone since the last build would still have its licence in the jar. -->
          <execution>
            <id>old-notices</id>
            <phase>process-classes</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${notices}"/>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>notices</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <!-- Maven runs the CycloneDX plugin only online. An offline build is good for tests, not for a release. -->
              <skip>${settings.offline}</skip>
              <target>
                <!-- What is optional to Maven is always in the jar, and scanners may pass over an optional component. -->
                <replace file="${notices}/retrofuse-agent.cdx.json" encoding="UTF-8"
                         token='"scope" : "optional"' value='"scope" : "required"'/>
                <xslt in="${notices}/retrofuse-agent.cdx.xml" style="src/notices/third-party.xsl"
                      out="${notices}/THIRD-PARTY.txt"/>
                <copy todir="${notices}/licenses" includeEmptyDirs="false">
                  <fileset dir="${notices}/unpacked"/>
                  <regexpmapper from="^([^/]+)/META-INF/(.*)" to="\1/\2" handledirsep="true"/>
                </copy>
                <!-- For the libraries whose jars have no licence text. -->
                <copy todir="${notices}/licenses">
                  <fileset dir="src/notices/licenses"/>
                </copy>
              </target>
            </configuration>
          </execution>
          <!-- The app sees the launcher and the API. The rest is renamed, so no class path scanner takes it up. -->
          <execution>
            <id>agent-jar</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="all" value="${project.build.directory}/parts/shaded.jar"/>
                <property name="private" value="${project.build.directory}/parts/private"/>
                <delete dir="${private}"/>
                <unzip src="${all}" dest="${private}">
                  <patternset includes="**/*.class" excludes="dev/retrofuse/agent/boot/*"/>
                  <globmapper from="*.class" to="*.classdata"/>
                </unzip>
                <javac srcdir="src/build/java" destdir="${project.build.directory}/parts" classpathref="maven.plugin.classpath"
                       includeantruntime="false" fork="false"/>
                <java classname="dev.retrofuse.build.ExtractLambdas" failonerror="true">
                  <classpath refid="maven.plugin.classpath"/>
                  <classpath location="${project.build.directory}/parts"/>
                  <arg value="${private}"/>
                </java>
                <!-- What every start loads is stored, since inflating it would take a tenth of that start. -->
                <property name="loaded" value="dev/retrofuse/agent/ dev/retrofuse/internal/ **/shaded/bytebuddy/ **/shaded/snakeyaml/"/>
                <delete file="${project.build.directory}/parts/stored.zip"/>
                <zip destfile="${project.build.directory}/parts/stored.zip" basedir="${private}" includes="${loaded}"
                     compress="false" filesonly="true"/>
                <delete file="${project.build.directory}/retrofuse-agent.jar"/>
                <!-- A zip holds local times, and Ant reads only this form as one. An ISO time moves with the zone. -->
                <jar destfile="${project.build.directory}/retrofuse-agent.jar" filesonly="true" keepcompression="true"
                     modificationtime="01/01/2026 12:00 AM">
                  <manifest>
                    <!-- By default, the exact build of the JDK. -->
                    <attribute name="Created-By" value="Maven"/>
                    <attribute name="Premain-Class" value="dev.retrofuse.agent.boot.Launcher"/>
                    <attribute name="Agent-Class" value="dev.retrofuse.agent.boot.Launcher"/>
                    <attribute name="Main-Class" value="dev.retrofuse.agent.boot.Launcher"/>
                    <attribute name="Can-Retransform-Classes" value="true"/>
                    <attribute name="Implementation-Title" value="Retrofuse"/>
                    <attribute name="Implementation-Version" value="${project.version}"/>
                  </manifest>
                  <zipfileset src="${all}"
                              includes="dev/retrofuse/* dev/retrofuse/internal/* dev/retrofuse/agent/boot/*"/>
                  <zipfileset src="${all}" excludes="**/*.class" prefix="retrofuse-private"/>
                  <zipfileset src="${project.build.directory}/parts/stored.zip" prefix="retrofuse-private"/>
                  <zipfileset dir="${private}" excludes="${loaded}" prefix="retrofuse-private"/>
                  <zipfileset file="src/main/resources/META-INF/services/org.slf4j.spi.SLF4JServiceProvider"
                              fullpath="retrofuse-private/META-INF/services/${shaded}.slf4j.spi.SLF4JServiceProvider"/>
                  <!-- Under our name, so that no app finds these when it looks for its own. -->
                  <zipfileset dir="${notices}" includes="*.json THIRD-PARTY.txt licenses/" prefix="META-INF/retrofuse"/>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Gathers what is published in target/release, at the top of the checkout. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>release</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <property name="release" location="../target/release"/>
                    <delete dir="${release}"/>
                    <copy todir="${release}">
                      <filelist dir="${project.build.directory}" files="retrofuse-agent.jar"/>
                      <filelist dir="${notices}" files="retrofuse-agent.cdx.json"/>
                      <filelist dir="../agent-api/target"
                                files="retrofuse-api.jar retrofuse-api-sources.jar retrofuse-api-javadoc.jar"/>
                    </copy>
                    <checksum algorithm="SHA-256" format="MD5SUM" todir="${project.build.directory}/parts/sums"
                              forceoverwrite="true">
                      <fileset dir="${release}"/>
                    </checksum>
                    <concat destfile="${release}/SHA256SUMS">
                      <fileset dir="${project.build.directory}/parts/sums"/>
                    </concat>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
