// Prints what comes of each thing that Tenpin refuses, or allows only with an option.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;

static class Program {
    static void Try(Func<object> attempt) {
        try {
            Console.WriteLine(attempt());
        } catch (Exception e) {
            Console.WriteLine(e.GetType().Name + ": " + e.Message);
        }
    }

    static void Main(string[] arguments) {
        Try(() => AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("a"), AssemblyBuilderAccess.Run));
        Try(() => Assembly.LoadFrom(arguments[0]).GetType("Plugin").GetMethod("Run").Invoke(null, new object[] {1}));
        Try(() => Assembly.Load("plugins/plugin"));
        string deep = "System.Int32";
        for (int i = 0; i < 200; i++)
            deep = "System.Action`1[" + deep + "]";
        Try(() => Type.GetType(deep) == null ? "too deep" : "found");
        string many = string.Join(",", Enumerable.Repeat("a=b", 20000));
        Try(() => Type.GetType("a[" + many + "]", true));
        Try(() => new AssemblyName("a," + many));
        Module own = typeof(Program).Module;
        Try(() => $"{own.Assembly.Location} {File.Exists(own.Assembly.Location)} {own.Name} {own.ScopeName}");
    }
}
