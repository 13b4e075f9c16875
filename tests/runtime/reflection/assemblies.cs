// Assemblies, modules, tokens, and types by name.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using static Show;

[assembly: AssemblyVersion("1.2.3.4")]

namespace Alley {
    public class Lane { public class Pin<T> { public class Head {} } class Gutter {} public int Number; }
    class Machine { public class Part {} }
}

static class Program {
    static object Describe(AssemblyName name) =>
        All(name.FullName, name.Version, name.CultureInfo?.Name, name.GetPublicKeyToken(), name.Flags,
            name.GetPublicKey()?.Length, name.ProcessorArchitecture);

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    public static string Caller() => Assembly.GetCallingAssembly().GetName().Name;

    static int Main(string[] arguments) {
        if (arguments.Length == 0)
            Ask();
        return arguments.Length;
    }

    static void Ask() {
        foreach (string name in new[] {
                     "System.Int32", "Alley.Lane", "Alley.Lane+Pin`1+Head", "Alley.Lane+Pin`1[System.String]",
                     " System.Int32[][,]*&", "System.Int32[*]", "System.Action`1[[Alley.Lane]]",
                     "System.Collections.Generic.Dictionary`2[[System.String, mscorlib], Alley.Lane[]][]",
                     "System.Collections.Generic.List`1[[System.Uri, System, Version=4.0.0.0, Culture=neutral, " +
                         "PublicKeyToken=b77a5c561934e089]], mscorlib",
                     "System.Collections.Generic.List`1[System.Int32,System.Int32]", "system.INT32", "alley.lane+gutter",
                     "System.Uri", "Alley.Lane+Nothing", "Alley.Lane, Nowhere", "Alley.Lane[", "Alley.Lane]", "Alley.Lane,",
                     "System.Int32&&", "System.Int32[System.Int32]", "Alley.Lane\\+Gutter", "+", "System.Collections.Generic.List`1[Nothing]"}) {
            Console.WriteLine(name);
            It(() => Type.GetType(name));
            It(() => Type.GetType(name, true, true));
        }
        Type nested = typeof(List<Alley.Lane.Pin<int[,]>.Head>[]);
        It(() => Type.GetType(nested.AssemblyQualifiedName) == nested);
        It(() => Type.GetType("Alley.Lane[]", null, (a, name, any) => typeof(string)));

        Assembly own = typeof(Program).Assembly, core = typeof(object).Assembly;
        It(() => All(own.GetType("Alley.Lane+Pin`1[[System.Int32, mscorlib]]"), own.GetType("System.Int32"), own.GetType("Alley.Lane, x")));
        It(() => own.GetType("Nothing", true));
        It(() => own.GetTypes().Where(t => t.Namespace == "Alley"));
        It(() => All(own.GetExportedTypes(), own.ManifestModule.GetTypes().Length == own.GetTypes().Length));
        It(() => All(Describe(own.GetName()), Describe(core.GetName()), own.GetName().HashAlgorithm));
        It(() => own.GetReferencedAssemblies().Select(Describe));
        It(() => All(own.EntryPoint, core.EntryPoint, own.ImageRuntimeVersion, own.IsDynamic, own.ReflectionOnly));
        It(() => All(own == Assembly.GetEntryAssembly(), own == Assembly.GetExecutingAssembly(), own.GlobalAssemblyCache));
        It(() => All(Caller(), typeof(Program).GetMethod("Caller").Invoke(null, null)));
        It(() => All(Path.GetFileName(own.Location), own.CodeBase == "file://" + own.Location, own.GetModules()));
        It(() => All(Assembly.LoadFrom(own.Location) == own, AssemblyName.GetAssemblyName(own.Location)));
        It(() => All(own.GetManifestResourceNames(), own.GetManifestResourceInfo("lane.txt").ResourceLocation));
        It(() => new StreamReader(own.GetManifestResourceStream("lane.txt")).ReadLine());
        It(() => All(own.GetManifestResourceStream("none"), own.GetManifestResourceInfo("none")));
        It(() => AppDomain.CurrentDomain.ExecuteAssembly(own.Location, new[] {"a", "b"}));
        It(() => own.CreateInstance("Alley.Lane"));
        foreach (string name in new[] {"a", "a b, Version=1.2.3.4, Culture=neutral, PublicKeyToken=null", "a, version=1.2",
                                       "a, PublicKeyToken=0123456789ABCDEF, ProcessorArchitecture=MSIL",
                                       "a, PublicKey=00000000000000000400000000000000", "a, Version=x", "a, PublicKeyToken=12", "a,", ", Version=1.0"})
            It(() => Describe(new AssemblyName(name)));
        It(() => Assembly.Load("System.Numerics, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089").GetType("System.Numerics.Complex"));
        It(() => AppDomain.CurrentDomain.GetAssemblies().Any(a => a.GetName().Name == "System.Numerics"));
        It(() => Assembly.Load("Nowhere"));
        It(() => Assembly.Load("../4.5/mscorlib"));
        It(() => Assembly.Load(new byte[] {1, 2, 3}));

        var plugin = new MemoryStream();
        own.GetManifestResourceStream("plugin.dll").CopyTo(plugin);
        AppDomain.CurrentDomain.AssemblyLoad += (sender, e) => Console.WriteLine("loaded " + e.LoadedAssembly.GetName().Name);
        AppDomain.CurrentDomain.AssemblyResolve += (sender, e) => e.Name.StartsWith("Offered") ? Assembly.Load(plugin.ToArray()) : null;
        Type found = Assembly.Load("Offered").GetType("Plugin");
        It(() => All(found.GetMethod("Run").Invoke(null, All(20)), found.Assembly.Location));
        AppDomain.CurrentDomain.TypeResolve += (sender, e) => found.Assembly;
        It(() => Type.GetType("Plugin") == found);

        Module module = own.ManifestModule;
        module.GetPEKind(out var kind, out var machine);
        It(() => All(module.Name, module.ScopeName, module.MetadataToken, module.ModuleVersionId, kind, machine));
        It(() => All(module.GetMethods(), module.GetFields()));
        foreach (int token in new[] {0x01000002, 0x02000002, 0x04000001, 0x06000001, 0x0A000001, 0x02000FFF, 0x08000001, 0x70000001}) {
            It(() => module.ResolveMember(token));
            It(() => module.ResolveType(token));
            It(() => module.ResolveMethod(token));
            It(() => module.ResolveField(token));
            It(() => module.ResolveString(token));
        }
        It(() => All(module.ResolveSignature(0x11000001), module.ResolveType(0x1B000001, new[] {typeof(int)}, null)));
    }
}
